package io.dxtransform.step.json;

import java.util.Locale;

/** The escapes in JSON's strings. */
public final class JsonStrings {
  private static final String ESCAPED = "\"\\\b\f\n\r\t/";
  private static final String LETTERS = "\"\\bfnrt/";
  private static final int HEX_DIGITS = 4;

  private JsonStrings() {}

  /** Appends a string in quotes, with the escapes that PostgreSQL and MySQL would print. */
  public static StringBuilder quote(String string, StringBuilder out) {
    out.append('"');
    int copied = 0;
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        out.append(string, copied, i).append('\\');
        copied = i + 1;
        int escape = ESCAPED.indexOf(c);
        if (escape >= 0) {
          out.append(LETTERS.charAt(escape));
        } else {
          out.append(String.format(Locale.ROOT, "u%04x", (int) c));
        }
      }
    }
    return out.append(copied == 0 ? string : string.substring(copied)).append('"');
  }

  /** The index after an escape, given the one after its backslash; -1 if it is not valid. */
  static int endOfEscape(String text, int at) {
    if (!text.startsWith("u", at)) {
      return at < text.length() && LETTERS.indexOf(text.charAt(at)) >= 0 ? at + 1 : -1;
    }
    int end = at + 1 + HEX_DIGITS;
    for (int i = at + 1; i < end; i++) {
      if (i >= text.length() || text.charAt(i) > 'f' || Character.digit(text.charAt(i), 16) < 0) {
        return -1;
      }
    }
    return end;
  }

  /** Decodes what stands between a string's quotes. Its escapes must be valid. */
  public static String unescape(String text) {
    if (text.indexOf('\\') < 0) {
      return text;
    }
    StringBuilder out = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); ) {
      char c = text.charAt(at++);
      if (c != '\\') {
        out.append(c);
      } else if (text.charAt(at++) == 'u') {
        out.append((char) Integer.parseInt(text.substring(at, at + HEX_DIGITS), 16));
        at += HEX_DIGITS;
      } else {
        out.append(ESCAPED.charAt(LETTERS.indexOf(text.charAt(at - 1))));
      }
    }
    return out.toString();
  }
}
