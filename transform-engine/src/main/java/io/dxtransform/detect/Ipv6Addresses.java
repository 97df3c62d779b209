package io.dxtransform.detect;

import static io.dxtransform.detect.FoldedText.isAlphanumeric;
import static io.dxtransform.detect.FoldedText.isDigit;
import static io.dxtransform.detect.FoldedText.isHex;

import org.jspecify.annotations.Nullable;

/** Finds the IPv6 address whose first colon is given. */
final class Ipv6Addresses {
  private static final int GROUPS = 8;
  private static final int GROUP_LENGTH = 4;

  private Ipv6Addresses() {}

  static @Nullable Detection around(FoldedText text, int colon) {
    int start = colon;
    while (colon - start < GROUP_LENGTH && isHex(text.at(start - 1))) {
      start--;
    }
    if (isAlphanumeric(text.at(start - 1))) {
      return null;
    }
    int groups = 0;
    int longest = 0;
    boolean shortened = start == colon && text.at(colon + 1) == ':';
    boolean hasDigit = false;
    int end = shortened ? colon + 2 : start;
    for (int at = end; groups < GROUPS; ) {
      int group = at;
      while (at - group < GROUP_LENGTH && isHex(text.at(at))) {
        hasDigit |= isDigit(text.at(at++));
      }
      if (at == group || isAlphanumeric(text.at(at))) {
        break;
      }
      groups++;
      longest = Math.max(longest, at - group);
      end = at;
      if (text.at(at++) != ':') {
        break;
      } else if (!shortened && text.at(at) == ':') {
        shortened = true;
        end = ++at;
      }
    }
    // Times, MAC addresses and fingerprints have groups of two, and abc::def is a name in code.
    if (longest <= 2 || !hasDigit || groups < (shortened ? 2 : GROUPS)) {
      return null;
    }
    // As in ::ffff:10.1.2.3
    for (int part = 0; part < 3 && text.at(end) == '.' && isDigit(text.at(end + 1)); part++) {
      end = text.skipDigits(end + 1);
    }
    return new Detection(DetectedKind.IP, start, end);
  }
}
