package io.dxtransform.gateway.mysql.packet;

import com.google.common.base.Splitter;
import io.dxtransform.error.SqlState;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One of the source's character sets, with the JVM's that has the same bytes. */
public final class CharacterSet {
  private static final Map<String, String> JAVA_NAMES =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "utf8mb4=UTF-8 utf8mb3=UTF-8 utf8=UTF-8 binary=UTF-8 ascii=US-ASCII"
                  + " latin1=windows-1252 latin2=ISO-8859-2 latin5=ISO-8859-9 latin7=ISO-8859-13"
                  + " greek=ISO-8859-7 hebrew=ISO-8859-8 tis620=TIS-620 koi8r=KOI8-R koi8u=KOI8-U"
                  + " cp1250=windows-1250 cp1251=windows-1251 cp1256=windows-1256"
                  + " cp1257=windows-1257 cp850=IBM850 cp852=IBM852 cp866=IBM866"
                  + " gb2312=GB2312 gbk=GBK gb18030=GB18030 big5=Big5 euckr=x-windows-949"
                  + " sjis=Shift_JIS cp932=windows-31j ujis=EUC-JP eucjpms=x-eucJP-Open"
                  + " ucs2=UTF-16BE utf16=UTF-16BE utf16le=UTF-16LE utf32=UTF-32BE");

  /** MySQL's latin1 is windows-1252 with its five gaps filled by these control characters. */
  private static final String LATIN1_GAPS = "\u0081\u008d\u008f\u0090\u009d";

  private final String name;
  private final int defaultCollation;
  private final int longestCharacter;
  private final @Nullable Charset known;
  private final Charset java;
  private final boolean latin1;
  private final boolean lacksEmoji;
  private final boolean japanese;
  private final boolean hasAsciiTrailBytes;

  CharacterSet(String name, int defaultCollation, int longestCharacter) {
    this.name = name;
    this.defaultCollation = defaultCollation;
    this.longestCharacter = longestCharacter;
    String javaName = JAVA_NAMES.get(name);
    known = javaName != null && Charset.isSupported(javaName) ? Charset.forName(javaName) : null;
    java = known == null ? StandardCharsets.US_ASCII : known;
    latin1 = name.equals("latin1");
    lacksEmoji = name.matches("utf8(mb3)?|ucs2");
    japanese = name.matches("sjis|cp932");
    hasAsciiTrailBytes = japanese || name.matches("gbk|gb18030|big5");
  }

  public String name() {
    return name;
  }

  public int defaultCollation() {
    return defaultCollation;
  }

  /** In bytes. */
  public int longestCharacter() {
    return longestCharacter;
  }

  /** Whether the source can read the client's text as it comes. */
  public boolean isUtf8() {
    return name.startsWith("utf8");
  }

  /** Whether the gateway can convert it. One that it cannot passes for ASCII. */
  public boolean isKnown() {
    return known != null;
  }

  /** Refuses one in which the gateway cannot read statements. */
  public CharacterSet requireReadable() throws SQLException {
    if (known == null || name.matches("ucs2|utf16.*|utf32")) {
      throw SqlState.refusal(
          "the character set " + name, "the gateway cannot read statements in it", "Use utf8mb4");
    }
    return this;
  }

  /** Whether the byte after this one may look like a backslash or a backtick, and be neither. */
  public boolean startsPair(byte lead) {
    int value = lead & 0xFF;
    // In Shift JIS the bytes from A0 to DF are letters by themselves.
    return hasAsciiTrailBytes && value > 0x80 && !(japanese && value >= 0xA0 && value <= 0xDF);
  }

  public boolean isValid(byte[] bytes, int from, int to) {
    try {
      if (!latin1) {
        java.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
      }
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }

  public String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  public String decode(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, java);
    if (!latin1 || text.indexOf('\ufffd') < 0) {
      return text;
    }
    char[] filled = text.toCharArray();
    for (int i = 0; i < filled.length; i++) {
      filled[i] = filled[i] == '\ufffd' ? (char) (bytes[from + i] & 0xFF) : filled[i];
    }
    return new String(filled);
  }

  /** A character that it lacks becomes a question mark, as on the source. */
  public byte[] encode(String text) {
    if (lacksEmoji && text.codePointCount(0, text.length()) < text.length()) {
      return text.replaceAll("[^\\x00-\\uffff]", "?").getBytes(java);
    }
    byte[] bytes = text.getBytes(java);
    if (latin1 && StringUtils.containsAny(text, LATIN1_GAPS)) {
      int[] characters = text.codePoints().toArray();
      for (int i = 0; i < characters.length; i++) {
        bytes[i] = LATIN1_GAPS.indexOf(characters[i]) >= 0 ? (byte) characters[i] : bytes[i];
      }
    }
    return bytes;
  }
}
