package io.dxtransform.detect;

/** A text in which full-width forms, typographic dashes and fixed spaces read as their ASCII. */
final class FoldedText {
  private static final int FULL_WIDTH_OFFSET = 0xFF01 - '!';

  private final CharSequence text;
  private final int length;

  FoldedText(CharSequence text) {
    this.text = text;
    this.length = text.length();
  }

  /** NUL outside the text, so that no caller tests a bound. */
  char at(int index) {
    if (index < 0 || index >= length) {
      return 0;
    }
    char c = text.charAt(index);
    return c < 0x80 ? c : folded(c);
  }

  private static char folded(char c) {
    if (c >= 0xFF01 && c <= 0xFF5E) {
      return (char) (c - FULL_WIDTH_OFFSET);
    } else if (c >= 0x2010 && c <= 0x2013) {
      return '-';
    }
    return Character.isSpaceChar(c) ? ' ' : c;
  }

  int skipDigits(int from) {
    int end = from;
    while (isDigit(at(end))) {
      end++;
    }
    return end;
  }

  /** Whether a word in lower case ends just before this index, in any letter case. */
  boolean hasBefore(int end, String word) {
    for (int i = 1; i <= word.length(); i++) {
      if (Character.toLowerCase(at(end - i)) != word.charAt(word.length() - i)) {
        return false;
      }
    }
    return true;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isCapital(char c) {
    return c >= 'A' && c <= 'Z';
  }

  static boolean isLatinLetter(char c) {
    return isCapital(c) || (c >= 'a' && c <= 'z');
  }

  static boolean isAlphanumeric(char c) {
    return isDigit(c) || isLatinLetter(c);
  }

  static boolean isHex(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
  }
}
