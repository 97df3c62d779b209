package io.dxtransform.database;

import io.dxtransform.step.json.JsonStrings;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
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
      return JsonStrings.quote(string(), out);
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
          value(JsonStrings.quote(key, new StringBuilder()).append(": ")));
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
    int start = at;
    while (text.charAt(at) != '"') {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return JsonStrings.unescape(text.substring(start, at++));
  }
}
