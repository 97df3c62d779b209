package io.dxtransform.detect;

import org.jspecify.annotations.Nullable;

/** Finds the e-mail address around an {@code @}. */
final class EmailAddresses {
  /** From here on, scripts such as Chinese and Japanese put no space between words. */
  private static final char FIRST_CJK = 0x2E80;

  private EmailAddresses() {}

  static @Nullable Detection around(FoldedText text, int sign) {
    int start = start(text, sign);
    int end = start < sign ? end(text, sign) : sign;
    return end > sign ? new Detection(DetectedKind.EMAIL, start, end) : null;
  }

  private static int start(FoldedText text, int sign) {
    boolean cjk = text.at(sign - 1) >= FIRST_CJK;
    int start = sign;
    while (isLetterOrDigit(text.at(start - 1), cjk) || "._%+-'".indexOf(text.at(start - 1)) >= 0) {
      start--;
    }
    while (start < sign - 1 && (text.at(start) == '\'' || text.at(start) == '.')) {
      start++;
    }
    return start;
  }

  /** The end of the last label after a dot that starts with two letters, or the sign if none. */
  private static int end(FoldedText text, int sign) {
    boolean cjk = text.at(sign + 1) >= FIRST_CJK;
    int end = sign;
    for (int label = sign + 1, at = label; ; label = ++at) {
      while (isLetterOrDigit(text.at(at), cjk) || (text.at(at) == '-' && at > label)) {
        at++;
      }
      if (label > sign + 1
          && at - label >= 2
          && Character.isLetter(text.at(label))
          && Character.isLetter(text.at(label + 1))) {
        end = at;
      }
      if (at == label || text.at(at) != '.') {
        return end;
      }
    }
  }

  /** A Latin address in a Chinese sentence ends where the Chinese starts. */
  private static boolean isLetterOrDigit(char c, boolean cjk) {
    if (c < 0x80) {
      return FoldedText.isAlphanumeric(c);
    }
    int type = Character.getType(c);
    return (cjk || c < FIRST_CJK)
        && (Character.isLetterOrDigit(c)
            || type == Character.NON_SPACING_MARK
            || type == Character.COMBINING_SPACING_MARK);
  }
}
