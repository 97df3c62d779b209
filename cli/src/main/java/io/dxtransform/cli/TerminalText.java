package io.dxtransform.cli;

import com.alibaba.fastjson2.JSON;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** How text appears on a terminal. */
final class TerminalText {
  // Unicode's wide and full-width blocks, as pairs of first and last code point.
  private static final int[] WIDE = {
    0x1100, 0x115F, 0x2E80, 0x303E, 0x3041, 0x4DBF, 0x4E00, 0xA4CF, 0xA960, 0xA97F, 0xAC00, 0xD7A3,
    0xF900, 0xFAFF, 0xFE10, 0xFE19, 0xFE30, 0xFE6F, 0xFF01, 0xFF60, 0xFFE0, 0xFFE6, 0x1F300,
    0x1F64F, 0x1F680, 0x1F6FF, 0x1F900, 0x1F9FF, 0x1FA70, 0x1FAFF, 0x20000, 0x3FFFD
  };

  private TerminalText() {}

  /**
   * Escapes control characters as JSON does, so that a value cannot send commands to the terminal.
   */
  static String visible(String text) {
    return visibleExcept(text, "");
  }

  static String visibleLines(String text) {
    return Arrays.stream(text.split("\r?\n", -1))
        .map(line -> visibleExcept(line, "\t"))
        .collect(Collectors.joining("\n"));
  }

  static String visibleExcept(String text, String kept) {
    StringBuilder shown = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isControl(c) && kept.indexOf(c) < 0) {
        shown = shown == null ? new StringBuilder(text.substring(0, i)) : shown;
        int letter = "\n\r\t".indexOf(c);
        shown.append(
            letter < 0
                ? String.format(Locale.ROOT, "\\u%04x", (int) c)
                : "\\" + "nrt".charAt(letter));
      } else if (shown != null) {
        shown.append(c);
      }
    }
    return shown == null ? text : shown.toString();
  }

  static String jsonString(String text) {
    return visible(JSON.toJSONString(text));
  }

  /** The number of terminal cells that visible text fills. */
  static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      width += c < 0x300 ? 1 : width(c);
    }
    return width;
  }

  private static int width(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    int at = Arrays.binarySearch(WIDE, c);
    return at >= 0 || (-at - 1) % 2 == 1 ? 2 : 1;
  }

  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  // Line separators and the overrides of writing direction move text as control characters do.
  private static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
