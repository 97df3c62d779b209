package io.dxtransform.rules.json;

import com.alibaba.fastjson2.JSONException;
import com.alibaba.fastjson2.JSONReader;
import io.dxtransform.error.SqlState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a tree from fastjson2's tokens, since its own trees forget lines and duplicate keys. Its
 * messages quote the text, which may hold a password, so none of them is passed on.
 */
public final class JsonParser {
  private static final int MAX_DEPTH = 500;

  /** A value takes far more heap than text, so the limit on a file's size does not bound them. */
  private static final int MAX_VALUES = 500_000;

  private final String file;
  private final String text;
  private final JSONReader reader;
  private int values;
  private int counted;
  private int line = 1;

  private JsonParser(String file, String text, JSONReader reader) {
    this.file = file;
    this.text = text;
    this.reader = reader;
  }

  public static JsonValue parse(String file, String content) {
    // The line end closes a last comment, and keeps the reader from looking past the text.
    String text = content + "\n";
    try (JSONReader reader = JSONReader.of(text.toCharArray())) {
      return new JsonParser(file, text, reader).document();
    } catch (JSONException e) {
      throw new ConfigException(SqlState.CANNOT_CONNECT, file + ", line 1: this is not JSON.");
    }
  }

  private JsonValue document() {
    try {
      JsonValue root = value(0);
      peek();
      if (!reader.isEnd()) {
        throw error("text follows the end of the JSON; look for a surplus closing bracket");
      }
      return root;
    } catch (JSONException | IndexOutOfBoundsException | NumberFormatException e) {
      throw error("this is not valid JSON; check the quotes, commas and backslashes");
    }
  }

  private JsonValue value(int depth) {
    char first = peek();
    int start = line();
    if (depth > MAX_DEPTH) {
      throw error(SqlState.LIMIT_EXCEEDED, "nesting is over the limit of " + MAX_DEPTH);
    }
    if (++values > MAX_VALUES) {
      throw error(
          SqlState.LIMIT_EXCEEDED, "the file is over the limit of " + MAX_VALUES + " values");
    }
    if (first == '{') {
      return new JsonValue(null, null, members(depth), start);
    }
    if (first == '[') {
      List<JsonValue> items = new ArrayList<>();
      reader.next();
      while (!closes(']')) {
        items.add(value(depth + 1));
      }
      return new JsonValue(null, items, null, start);
    }
    return new JsonValue(scalar(first), null, null, start);
  }

  private Map<String, JsonValue> members(int depth) {
    Map<String, JsonValue> members = new LinkedHashMap<>();
    reader.next();
    while (!closes('}')) {
      if (!reader.isString()) {
        throw expected("a key in double quotes, or }");
      }
      String key = string();
      if (members.containsKey(key)) {
        throw error("duplicate key \"" + key + "\"");
      }
      if (peek() != ':') {
        throw expected("a colon");
      }
      reader.next();
      members.put(key, value(depth + 1));
    }
    return members;
  }

  private @Nullable Object scalar(char first) {
    if (reader.isString()) {
      return string();
    }
    if (first == 't' || first == 'f') {
      return reader.readBoolValue();
    }
    if (first == '-' || (first >= '0' && first <= '9')) {
      return reader.readBigDecimal();
    }
    if (reader.nextIfNull()) {
      return null;
    }
    throw expected("a value");
  }

  /** The reader would turn the regex {@code \.} into a dot, and read on past a missing quote. */
  private String string() {
    int at = reader.getOffset();
    for (char quote = reader.current(); text.charAt(at) != quote; at++) {
      if (text.charAt(at) == '\\' && "\"'\\/bfnrtu".indexOf(text.charAt(++at)) < 0) {
        throw error("a backslash in a string must be written twice");
      }
    }
    return reader.readString();
  }

  private boolean closes(char bracket) {
    if (peek() == ',') {
      reader.next();
    }
    if (peek() != bracket) {
      return false;
    }
    reader.next();
    return true;
  }

  private char peek() {
    while (reader.current() == '/') {
      reader.skipComment();
    }
    return reader.current();
  }

  private int line() {
    for (int end = Math.min(reader.getOffset(), text.length()) - 1; counted < end; counted++) {
      if (text.charAt(counted) == '\n') {
        line++;
      }
    }
    return line;
  }

  private ConfigException expected(String what) {
    char found = reader.current();
    if (reader.isEnd()) {
      return error("the file ends where JSON needs " + what);
    }
    String hint = found > '~' ? String.format(", and has the character U+%04X", (int) found) : "";
    return error("JSON needs " + what + " here" + hint);
  }

  private ConfigException error(String cause) {
    return error(SqlState.CANNOT_CONNECT, cause);
  }

  private ConfigException error(SqlState state, String cause) {
    return new ConfigException(state, file + ", line " + line() + ": " + cause + ".");
  }
}
