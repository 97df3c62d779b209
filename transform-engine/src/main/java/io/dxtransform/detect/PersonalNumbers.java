package io.dxtransform.detect;

import static io.dxtransform.detect.FoldedText.isAlphanumeric;
import static io.dxtransform.detect.FoldedText.isCapital;
import static io.dxtransform.detect.FoldedText.isDigit;

import org.jspecify.annotations.Nullable;

/** Tells phone, card and ID numbers and IPv4 addresses from other numbers. */
final class PersonalNumbers {
  private static final int MIN_LABELLED_DIGITS = 7;
  private static final int MIN_IBAN_LENGTH = 15;
  private static final int MAX_IBAN_LENGTH = 34;

  private PersonalNumbers() {}

  /** The longest such number whose first digit is at this index. It may start a little before. */
  static @Nullable Detection startingAt(FoldedText text, int digit, DigitGroups number) {
    Detection iban = iban(text, digit - 2);
    if (iban != null) {
      return iban;
    }
    Detection labelled = null;
    for (number.read(digit); number.length() >= 4; number.dropLast()) {
      Detection found = number.isFragment() ? null : byShape(text, number);
      if (found != null) {
        return found;
      } else if (labelled == null && number.length() >= MIN_LABELLED_DIGITS && !isDate(number)) {
        labelled = byLabel(text, number);
      }
    }
    return labelled;
  }

  private static @Nullable Detection byShape(FoldedText text, DigitGroups number) {
    int start = number.start();
    int end = number.end();
    boolean endsInX = Character.toUpperCase(text.at(end)) == 'X';
    if (isResidentId(number, endsInX)) {
      return new Detection(DetectedKind.ID, start, number.length() == 17 ? end + 1 : end);
    } else if (number.before() == '+' && !isDigit(text.at(start - 2)) && isInternational(number)) {
      return new Detection(DetectedKind.PHONE, start - 1, end);
    } else if (isCard(number)) {
      return new Detection(DetectedKind.CARD, start, end);
    } else if (number.isPartOfLonger()) {
      return null;
    } else if (isIpv4(number)) {
      return NumberLabels.isVersion(text, start)
          ? null
          : new Detection(DetectedKind.IP, start, end);
    } else if (isSsn(number) || isCpf(number)) {
      return new Detection(DetectedKind.ID, start, end);
    }
    return isNationalPhone(number) ? new Detection(DetectedKind.PHONE, opening(number), end) : null;
  }

  /** A number that only the word before it gives away, as in "passport E12345678". */
  private static @Nullable Detection byLabel(FoldedText text, DigitGroups number) {
    int start = opening(number);
    DetectedKind kind = NumberLabels.before(text, start);
    for (int letters = 0; kind == null && letters < 2 && isCapital(text.at(start - 1)); letters++) {
      kind = NumberLabels.before(text, --start);
    }
    return kind == null ? null : new Detection(kind, start, number.end());
  }

  private static int opening(DigitGroups number) {
    return number.start() - (hasAreaInBrackets(number) ? 1 : 0);
  }

  private static boolean hasAreaInBrackets(DigitGroups number) {
    return number.count() > 1 && number.before() == '(' && number.after(0) == ')';
  }

  private static boolean isDate(DigitGroups number) {
    return number.count() >= 3
        && number.after(0) != ' '
        && number.size(1) == 2
        && number.size(0) + number.size(2) == 6
        && number.size(0) % 2 == 0;
  }

  private static boolean isInternational(DigitGroups number) {
    boolean decimal = number.count() == 2 && number.after(0) == '.' && number.length() < 11;
    return number.length() >= 8 && number.length() <= 15 && number.digit(0) != 0 && !decimal;
  }

  /** A run of digits without groups is a phone only in a shape that few other numbers have. */
  private static boolean isNationalPhone(DigitGroups number) {
    int length = number.length();
    int shape = number.shape();
    if (length < 9 || length > 15 || isDate(number)) {
      return false;
    } else if (hasAreaInBrackets(number)) {
      return length <= 12 && (number.size(0) <= 3 || number.digit(0) == 0);
    } else if (number.count() == 1) {
      return isChineseMobile(number)
          || (length == 11 && number.digit(0) == 0 && number.digit(1) > 0);
    } else if (shape == 334 || (shape == 1334 && number.digit(0) == 1)) {
      // North American. "100 200 3000" is three numbers, since no area code starts with 1.
      return !number.isSeparatedBy(' ') || number.digit(length - 10) >= 2;
    } else if (shape == 344 || shape == 2344) {
      return isChineseMobile(number) || number.digit(0) == 0 || number.isSeparatedBy('-');
    }
    // Most other countries dial 0 and an area code, or 00 and a country's.
    return number.digit(0) == 0
        && length >= 10
        && length <= (number.digit(1) == 0 ? 15 : 12)
        && number.value(0, 3) > 0
        && number.size(0) >= 2
        && number.size(0) <= 5
        && !(number.count() == 2 && number.after(0) == '.');
  }

  private static boolean isChineseMobile(DigitGroups number) {
    int prefix = number.length() - 11;
    return (prefix == 0 || ((prefix == 2 || prefix == 4) && number.value(0, prefix) == 86))
        && number.digit(prefix) == 1
        && number.digit(prefix + 1) >= 3;
  }

  /** A payment card number, by Luhn's formula. None starts with 20, as a time stamp does. */
  private static boolean isCard(DigitGroups number) {
    int length = number.length();
    if (length < 13 || number.value(0, 2) < 22 || number.digit(0) > 6 || !hasCardGroups(number)) {
      return false;
    }
    int sum = 0;
    for (int i = 0; i < length; i++) {
      int digit = number.digit(length - 1 - i) << (i % 2);
      sum += digit > 9 ? digit - 9 : digit;
    }
    return sum % 10 == 0;
  }

  private static boolean hasCardGroups(DigitGroups number) {
    for (int group = 0; group + 1 < number.count(); group++) {
      if (number.size(group) != 4 && number.size(group) != 6) {
        return false;
      }
    }
    return number.count() != 2 || number.after(0) != '.';
  }

  /** A Chinese resident ID number: a region, a birth date, and a check by ISO 7064 MOD 11-2. */
  private static boolean isResidentId(DigitGroups number, boolean endsInX) {
    int length = number.length();
    if ((length != 18 && (length != 17 || !endsInX))
        || number.digit(0) == 0
        || (number.value(6, 8) != 19 && number.value(6, 8) != 20)
        || number.value(10, 12) > 12
        || number.value(12, 14) > 31) {
      return false;
    }
    int sum = 0;
    for (int i = 0; i < 18; i++) {
      sum = (sum * 2 + (i < length ? number.digit(i) : 10)) % 11;
    }
    return sum == 1;
  }

  private static boolean isSsn(DigitGroups number) {
    return number.shape() == 324 && (number.isSeparatedBy('-') || number.isSeparatedBy(' '));
  }

  /** Brazil's 123.456.789-09. */
  private static boolean isCpf(DigitGroups number) {
    return number.shape() == 3332 && number.after(0) == '.' && number.after(2) == '-';
  }

  private static boolean isIpv4(DigitGroups number) {
    if (number.count() != 4 || !number.isSeparatedBy('.')) {
      return false;
    }
    for (int group = 0, from = 0; group < 4; from += number.size(group++)) {
      if (number.size(group) > 3 || number.value(from, from + number.size(group)) > 255) {
        return false;
      }
    }
    return true;
  }

  /** Two capitals, two check digits by ISO 7064 MOD 97-10, and the account, in fours or whole. */
  private static @Nullable Detection iban(FoldedText text, int start) {
    if (!isCapital(text.at(start + 1))
        || !isCapital(text.at(start))
        || !isDigit(text.at(start + 3))
        || isAlphanumeric(text.at(start - 1))) {
      return null;
    }
    int remainder = 0;
    for (int at = start + 4, length = 4; length < MAX_IBAN_LENGTH; ) {
      at += length % 4 == 0 && text.at(at) == ' ' ? 1 : 0;
      char c = text.at(at++);
      if (!isDigit(c) && !isCapital(c)) {
        break;
      }
      remainder = mod97(remainder, c);
      if (++length >= MIN_IBAN_LENGTH && !isAlphanumeric(text.at(at))) {
        int check = remainder;
        for (int i = start; i < start + 4; i++) {
          check = mod97(check, text.at(i));
        }
        if (check == 1) {
          return new Detection(DetectedKind.CARD, start, at);
        }
      }
    }
    return null;
  }

  private static int mod97(int remainder, char c) {
    return (remainder * (isDigit(c) ? 10 : 100) + Character.digit(c, 36)) % 97;
  }
}
