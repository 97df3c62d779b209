package io.dxtransform.gateway.mysql.sql;

import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/**
 * Cuts a client's bytes into statements, and makes of each a text that the guard can read.
 * Executable comments are opened or dropped as the source would do it, and literals that hold bytes
 * are written in hex:
 *
 * <pre>
 * SELECT /*!40001 SQL_NO_CACHE *&#47; _binary'\0' /*!999999 , 1 *&#47;
 * SELECT  SQL_NO_CACHE  _binary X'00'
 * </pre>
 *
 * The source gets only the text that the guard has read, so a mistake here cannot get round it.
 */
public final class QuerySplitter {
  private static final int VERSION_DIGITS = 5;

  private final byte[] text;
  private final ServerProfile server;
  private final StringBuilder statement = new StringBuilder();
  private int at;

  /** The bytes before this one are in the statement, or have been dropped. */
  private int copied;

  public QuerySplitter(byte[] text, ServerProfile server) {
    this.text = text;
    this.server = server;
  }

  /** Whether more than white space is left. */
  public boolean hasMore() {
    while (at < text.length && isSpace(text[at])) {
      at++;
    }
    return at < text.length;
  }

  /**
   * The next statement, without its semicolon; empty if it has only comments. The one before may
   * have changed both settings.
   */
  public String next(CharacterSet charset, boolean backslashEscapes) {
    statement.setLength(0);
    copied = at;
    boolean hasCode = false;
    boolean inExecutable = false;
    while (at < text.length && (text[at] != ';' || inExecutable)) {
      byte c = text[at];
      if (c == '/' && (startsWith("/*!") || (server.isMariaDb() && startsWith("/*M!")))) {
        inExecutable |= openComment(charset);
      } else if (c == '/' && startsWith("/*M!") && after("*/", at + 2) <= text.length) {
        // To MySQL it is a plain comment, which the guard would not take for one.
        drop(after("*/", at + 2), charset);
      } else if (c == '/' && startsWith("/*")) {
        at = after("*/", at + 2);
        hasCode |= at > text.length;
      } else if (c == '*' && inExecutable && startsWith("*/")) {
        drop(at + 2, charset);
        inExecutable = false;
      } else if (c == '#' || (c == '-' && startsWith("--") && (byteAt(at + 2) & 0xFF) <= ' ')) {
        at = Math.min(after("\n", at), text.length);
      } else {
        hasCode |= !isSpace(c);
        if (c == '\'' || c == '"' || c == '`') {
          readQuoted(charset, backslashEscapes && c != '`');
        } else {
          at += characterLength(at, charset);
        }
      }
    }
    at = Math.min(at, text.length);
    statement.append(charset.decode(text, copied, at));
    at++;
    // The guard refuses a comment that does not end.
    return inExecutable ? statement + " /*" : hasCode ? statement.toString() : "";
  }

  /**
   * Drops the start of a comment that the source would run, or the whole of one that it would not.
   */
  private boolean openComment(CharacterSet charset) {
    boolean forMariaDb = text[at + 2] == 'M';
    int content = at + (forMariaDb ? 4 : 3);
    int digits = 0;
    int version = 0;
    while (byteAt(content + digits) >= '0'
        && byteAt(content + digits) <= '9'
        && (digits < VERSION_DIGITS
            || (digits == VERSION_DIGITS
                && (server.isMariaDb() || isSpace(byteAt(content + digits + 1)))))) {
      version = 10 * version + text[content + digits++] - '0';
    }
    if (digits < VERSION_DIGITS) {
      drop(content, charset);
      return true;
    }
    // MariaDB takes the numbers of MySQL 5.7 and later for features that it lacks.
    boolean foreign = server.isMariaDb() && !forMariaDb && version >= 50700 && version <= 99999;
    int end = version <= server.release() && !foreign ? content + digits : skippedEnd(content);
    drop(Math.min(end, text.length), charset);
    return end == content + digits || end > text.length;
  }

  /** Where a comment that is skipped ends, or past the text's end. It may hold plain ones. */
  private int skippedEnd(int content) {
    int i = content;
    while (i < text.length && !startsWith("*/", i)) {
      i = startsWith("/*", i) ? after("*/", i + 2) : i + 1;
    }
    return i + 2;
  }

  /** Leaves out the bytes from here up to a position. They still part the tokens around them. */
  private void drop(int end, CharacterSet charset) {
    statement.append(charset.decode(text, copied, at));
    boolean spaced =
        statement.isEmpty()
            || statement.charAt(statement.length() - 1) == ' '
            || isSpace(byteAt(end));
    statement.append(spaced ? "" : " ");
    at = end;
    copied = end;
  }

  private void readQuoted(CharacterSet charset, boolean escapes) {
    int start = at++;
    byte quote = text[start];
    boolean hasNul = false;
    boolean ascii = true;
    while (at < text.length && (text[at] != quote || byteAt(at + 1) == quote)) {
      at += (escapes && text[at] == '\\' && at + 1 < text.length) || text[at] == quote ? 1 : 0;
      hasNul |= text[at] == 0;
      ascii &= text[at] >= 0;
      at += characterLength(at, charset);
    }
    at++;
    if (at > text.length || quote == '`' || (ascii && !hasNul)) {
      return;
    }
    // The text goes to the source in UTF-8, which would change these bytes.
    boolean introduced = hasIntroducer(start, charset);
    boolean valid = charset.isValid(text, start, at);
    if (hasNul || !valid || (introduced && !charset.isUtf8())) {
      statement.append(charset.decode(text, copied, start));
      statement.append(introduced ? "" : valid ? " _" + charset.name() : " _binary");
      statement.append(" X'").append(hex(start, charset, escapes)).append('\'');
      copied = at;
    }
  }

  /** Whether a word such as {@code _binary} comes right before a position. */
  private boolean hasIntroducer(int position, CharacterSet charset) {
    int end = position;
    while (end > copied && isSpace(text[end - 1])) {
      end--;
    }
    int start = end;
    while (start > copied
        && (Character.isLetterOrDigit(text[start - 1]) || text[start - 1] == '_')) {
      start--;
    }
    return start < end
        && text[start] == '_'
        && server.characterSet(charset.decode(text, start + 1, end)) != null;
  }

  /** The value of the literal that starts at a position and has just ended. */
  private String hex(int start, CharacterSet charset, boolean escapes) {
    ByteArrayOutputStream value = new ByteArrayOutputStream(at - start);
    for (int i = start + 1; i < at - 1; ) {
      boolean escaped = escapes && text[i] == '\\';
      i += escaped || text[i] == text[start] ? 1 : 0;
      int special = escaped ? "0btnrZ".indexOf(text[i]) : -1;
      if (escaped && (text[i] == '%' || text[i] == '_')) {
        value.write('\\');
      }
      int length = characterLength(i, charset);
      if (special >= 0) {
        value.write("\0\b\t\n\r\032".charAt(special));
      } else {
        value.write(text, i, length);
      }
      i += length;
    }
    return HexFormat.of().formatHex(value.toByteArray());
  }

  private int characterLength(int position, CharacterSet charset) {
    return text[position] < 0
            && charset.startsPair(text[position])
            && (byteAt(position + 1) & 0xFF) >= '@'
        ? 2
        : 1;
  }

  /** The position after the next such bytes; past the end of the text if there are none. */
  private int after(String end, int from) {
    for (int i = from; i < text.length; i++) {
      if (startsWith(end, i)) {
        return i + end.length();
      }
    }
    return text.length + 1;
  }

  private boolean startsWith(String start) {
    return startsWith(start, at);
  }

  private boolean startsWith(String start, int position) {
    for (int i = 0; i < start.length(); i++) {
      if (byteAt(position + i) != start.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private byte byteAt(int position) {
    return position < text.length ? text[position] : 0;
  }

  private static boolean isSpace(byte c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }
}
