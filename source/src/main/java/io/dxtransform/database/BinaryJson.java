package io.dxtransform.database;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Prints JSON as PostgreSQL's jsonb and MySQL's JSON give it back. Both keep the last of equal
 * keys, and sort keys by their length and then their bytes.
 *
 * <pre>{@code {"zz":1,"a":"\/","zz":[1,2]}  becomes  {"a": "/", "zz": [1, 2]}}</pre>
 *
 * <p>It reads the text itself, since a JSON library does not hand on a number as it was written.
 */
public final class BinaryJson {
  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String LETTERS = "\"\\bfnrt";

  /** In ISO-8859-1 each byte is one char, so such strings compare as their bytes do. */
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private final String text;
  private final UnaryOperator<String> numbers;
  private int at;

  private BinaryJson(String text, UnaryOperator<String> numbers) {
    this.text = text;
    this.numbers = numbers;
  }

  /** The text must be valid JSON. The function prints one number. */
  public static String print(String text, UnaryOperator<String> numbers) {
    return new BinaryJson(text, numbers).value(new StringBuilder()).toString();
  }

  private StringBuilder value(StringBuilder out) {
    if (take('{')) {
      return out.append('{').append(String.join(", ", members().values())).append('}');
    } else if (take('[')) {
      out.append('[');
      while (!take(']')) {
        value(take(',') ? out.append(", ") : out);
      }
      return out.append(']');
    } else if (take('"')) {
      return quote(string(), out);
    }
    int start = at;
    while (at < text.length() && text.charAt(at) > ' ' && ",]}".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    String word = text.substring(start, at);
    return out.append(Character.isLetter(word.charAt(0)) ? word : numbers.apply(word));
  }

  private Map<String, StringBuilder> members() {
    Map<String, StringBuilder> members = new TreeMap<>(KEY_ORDER);
    while (!take('}')) {
      take(',');
      take('"');
      String key = string();
      take(':');
      members.put(
          new String(key.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1),
          value(quote(key, new StringBuilder()).append(": ")));
    }
    return members;
  }

  private boolean take(char wanted) {
    while (text.charAt(at) <= ' ') {
      at++;
    }
    boolean found = text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  /** Reads the rest of a string whose opening quote has been taken. */
  private String string() {
    StringBuilder string = new StringBuilder();
    for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
      string.append(c == '\\' ? unescape(text.charAt(at++)) : c);
    }
    return string.toString();
  }

  private char unescape(char letter) {
    if (letter == 'u') {
      at += 4;
      return (char) Integer.parseInt(text.substring(at - 4, at), 16);
    }
    return letter == '/' ? letter : ESCAPED.charAt(LETTERS.indexOf(letter));
  }

  private static StringBuilder quote(String string, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      int escape = ESCAPED.indexOf(c);
      if (escape >= 0) {
        out.append('\\').append(LETTERS.charAt(escape));
      } else if (c < ' ') {
        out.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        out.append(c);
      }
    }
    return out.append('"');
  }
}
