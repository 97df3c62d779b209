package io.dxtransform.cli;

import java.util.regex.Pattern;

/** Tells card and ID numbers from other long numbers. */
final class CheckDigits {
  private static final Pattern CARD = Pattern.compile("[2-6][0-9]{12,18}");
  private static final Pattern RESIDENT_ID =
      Pattern.compile("[1-9][0-9]{5}(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9][0-9]{3}[0-9Xx]");

  private CheckDigits() {}

  /** A payment card number, by Luhn's formula. Spaces and hyphens may group its digits. */
  static boolean isCardNumber(String text) {
    String digits = text.replace(" ", "").replace("-", "");
    if (!CARD.matcher(digits).matches()) {
      return false;
    }
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int digit = (digits.charAt(digits.length() - 1 - i) - '0') << (i % 2);
      sum += digit > 9 ? digit - 9 : digit;
    }
    return sum % 10 == 0;
  }

  /** A Chinese resident ID number, by ISO 7064 MOD 11-2. */
  static boolean isResidentId(String text) {
    if (!RESIDENT_ID.matcher(text).matches()) {
      return false;
    }
    int sum = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      sum = (sum * 2 + (c > '9' ? 10 : c - '0')) % 11;
    }
    return sum == 1;
  }
}
