package io.dxtransform.step.builtin;

/** Text measured in code points, so that no character is cut in half. */
final class CodePoints {
  private CodePoints() {}

  /** The JVM answers at once for Latin-1 text. */
  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The char index of a code point, or the end. The length is that of {@link #length}. */
  static int offset(String text, int length, long index) {
    if (index >= length) {
      return text.length();
    }
    return length == text.length() ? (int) index : text.offsetByCodePoints(0, (int) index);
  }

  /** UTF-16 order differs: it puts emoji before U+E000 to U+FFFF. */
  static int compare(String left, String right) {
    int common = Math.min(left.length(), right.length());
    for (int i = 0; i < common; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(rank(left.charAt(i)), rank(right.charAt(i)));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  private static int rank(char unit) {
    return Character.isSurrogate(unit) ? unit + Character.MIN_SUPPLEMENTARY_CODE_POINT : unit;
  }
}
