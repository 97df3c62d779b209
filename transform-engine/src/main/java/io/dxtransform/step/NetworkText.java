package io.dxtransform.step;

import com.google.common.net.InetAddresses;
import io.dxtransform.value.BadValue;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks text for PostgreSQL's inet and cidr, and spells it as the server does. */
final class NetworkText {
  private static final Pattern ADDRESS = Pattern.compile("([\\p{XDigit}:.]+)(?:/(\\d{1,3}))?");
  private static final String INVALID = "it is not an IP address or network of this type";

  private NetworkText() {}

  /** A network, as cidr holds, has no bit set to the right of its mask. */
  static String canonical(String text, boolean network) {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
      throw new BadValue(INVALID);
    }
    InetAddress address = InetAddresses.forString(parts.group(1));
    BigInteger number = InetAddresses.toBigInteger(address);
    int bits = text.contains(":") ? 128 : 32;
    String printed = InetAddresses.toAddrString(address);
    if (bits == 128 && address instanceof Inet4Address) {
      // Java takes ::ffff:1.2.3.4 for 1.2.3.4.
      printed = "::ffff:" + printed;
      number = number.or(BigInteger.valueOf(0xffffL << 32));
    } else if (bits == 128 && number.bitLength() > 16 && number.bitLength() <= 32) {
      // The server prints ::102:304 as ::1.2.3.4.
      printed = "::" + InetAddresses.toAddrString(InetAddresses.fromIPv4BigInteger(number));
    }
    int mask = parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
    if (mask > bits || (network && number.signum() > 0 && number.getLowestSetBit() < bits - mask)) {
      throw new BadValue(INVALID);
    }
    return network || mask < bits ? printed + "/" + mask : printed;
  }
}
