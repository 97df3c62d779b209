package io.dxtransform.step.builtin;

/** What {@code ignoreCase} does to a text. The result is the same in every locale and JVM. */
final class LetterCase {
  private LetterCase() {}

  static String fold(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (chars[i] == 'ς') {
        chars[i] = 'σ';
      } else if (isSettled(chars[i])) {
        chars[i] = Character.toLowerCase(chars[i]);
      }
    }
    return new String(chars);
  }

  /**
   * Whether the character is in a range to which Unicode has added no capital since Java 8. These
   * hold the Latin, Greek, Cyrillic, Armenian and full-width letters in common use.
   */
  private static boolean isSettled(char c) {
    return (c < 0x528 && c != 0x37f)
        || (c >= 0x531 && c <= 0x556)
        || (c >= 0x1e00 && c <= 0x24cf)
        || (c >= 0xff21 && c <= 0xff3a);
  }
}
