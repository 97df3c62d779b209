package io.dxtransform.step;

import io.dxtransform.value.BadValue;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Checks text for PostgreSQL's inet and cidr, and spells it as the server does. */
final class NetworkText {
  private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final String V4 = OCTET + "(?:\\." + OCTET + "){3}";
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:("
              + V4
              + ")|([\\p{XDigit}:]{1,38}:(?:\\p{XDigit}{0,4}|"
              + V4
              + ")))(?:/(\\d{1,3}))?");
  private static final int WORDS = 8;

  private NetworkText() {}

  /** A network, as cidr holds, has no bit set to the right of its mask. */
  static String canonical(String text, boolean network) {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches()) {
      throw invalid();
    }
    boolean v4 = parts.group(1) != null;
    byte[] bytes = asV6(v4 ? "::ffff:" + parts.group(1) : parts.group(2));
    int bits = v4 ? Integer.SIZE : WORDS * Short.SIZE;
    int mask = parts.group(3) == null ? bits : Integer.parseInt(parts.group(3));
    int lowestSet = new BigInteger(1, bytes).getLowestSetBit();
    if (mask > bits || (network && lowestSet >= 0 && lowestSet < bits - mask)) {
      throw invalid();
    }
    return (v4 ? parts.group(1) : printV6(bytes)) + (network || mask < bits ? "/" + mask : "");
  }

  private static byte[] asV6(String address) {
    try {
      // In brackets it can only be a literal, so no name is ever looked up.
      byte[] bytes = InetAddress.getByName("[" + address + "]").getAddress();
      // Java cuts an address of the form ::ffff:a.b.c.d down to its last four bytes.
      return bytes.length > Integer.BYTES
          ? bytes
          : ByteBuffer.allocate(2 * WORDS).putLong(0).putInt(0xffff).put(bytes).array();
    } catch (UnknownHostException e) {
      throw invalid();
    }
  }

  /** The first longest run of zero words becomes ::, and an embedded IPv4 address is dotted. */
  private static String printV6(byte[] bytes) {
    String[] words = new String[WORDS];
    int start = 0;
    int longest = 0;
    int run = 0;
    for (int i = 0; i < WORDS; i++) {
      words[i] = Integer.toHexString(ByteBuffer.wrap(bytes).getChar(2 * i));
      run = words[i].equals("0") ? run + 1 : 0;
      if (run > longest) {
        longest = run;
        start = i + 1 - run;
      }
    }
    if (start == 0 && (longest == 6 || (longest == 5 && words[5].equals("ffff")))) {
      StringJoiner dotted = new StringJoiner(".", longest == 6 ? "::" : "::ffff:", "");
      for (int i = bytes.length - Integer.BYTES; i < bytes.length; i++) {
        dotted.add(Integer.toString(Byte.toUnsignedInt(bytes[i])));
      }
      return dotted.toString();
    }
    return longest < 2
        ? String.join(":", words)
        : StringUtils.join(words, ':', 0, start)
            + "::"
            + StringUtils.join(words, ':', start + longest, WORDS);
  }

  private static BadValue invalid() {
    return new BadValue("it is not an IP address or network of this type");
  }
}
