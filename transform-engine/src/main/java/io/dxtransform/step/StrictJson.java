package io.dxtransform.step;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks JSON as a database does. fastjson2 passes comments, bare keys and trailing commas. */
final class StrictJson {
  private static final int MAX_DEPTH = 500;
  private static final String STRING =
      "\"(?:[^\"\\\\\\x00-\\x1f]++|\\\\[\"\\\\/bfnrt]|\\\\u\\p{XDigit}{4})*+\"";
  private static final Pattern KEY = Pattern.compile(STRING);
  private static final Pattern SCALAR =
      Pattern.compile(
          STRING + "|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][+-]?\\d++)?|true|false|null");

  private final String text;
  private int at;

  private StrictJson(String text) {
    this.text = text;
  }

  static boolean isValid(String text) {
    StrictJson json = new StrictJson(text);
    return json.value(0) && json.skipSpace() == text.length();
  }

  private boolean value(int depth) {
    boolean object = take('{');
    if (!object && !take('[')) {
      return take(SCALAR);
    }
    char close = object ? '}' : ']';
    if (take(close)) {
      return true;
    }
    do {
      if (depth == MAX_DEPTH || (object && !(take(KEY) && take(':'))) || !value(depth + 1)) {
        return false;
      }
    } while (take(','));
    return take(close);
  }

  private boolean take(char expected) {
    boolean found = skipSpace() < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean take(Pattern token) {
    Matcher matcher = token.matcher(text).region(skipSpace(), text.length());
    boolean found = matcher.lookingAt();
    at = found ? matcher.end() : at;
    return found;
  }

  private int skipSpace() {
    while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }
}
