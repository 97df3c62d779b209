package io.dxtransform.rules.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.dxtransform.error.SqlState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a tree from Jackson's tokens. No library's own tree keeps line numbers, and Jackson's
 * would load 500 more classes on the way to a JVM's first connect.
 */
public final class JsonTreeReader {
  private static final int MAX_DEPTH = 500;
  private static final int MAX_MISSING_COMMAS = 100;
  private static final String SURPLUS =
      "text follows the end of the JSON; look for a surplus closing bracket";

  /** A value takes far more heap than text, so the limit on a file's size does not bound them. */
  private static final int MAX_VALUES = 500_000;

  /** As lenient as DataX. A thread-local buffer would keep our class loader from being freed. */
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
          .disable(JsonFactory.Feature.USE_THREAD_LOCAL_FOR_BUFFER_RECYCLING)
          .build();

  private final String file;
  private final StringBuilder text;
  private int values;
  private int counted;
  private int line = 1;

  private JsonTreeReader(String file, StringBuilder text) {
    this.file = file;
    this.text = text;
  }

  public static JsonValue parse(String file, String content) {
    StringBuilder text = new StringBuilder(content).append('\n');
    for (int repairs = 0; ; repairs++) {
      JsonTreeReader reader = new JsonTreeReader(file, text);
      try (JsonParser parser = LENIENT.createParser(text.toString().toCharArray())) {
        parser.nextToken();
        JsonValue root = reader.value(parser, 0);
        if (parser.nextToken() != null) {
          throw reader.error(SqlState.CANNOT_CONNECT, SURPLUS);
        }
        return root;
      } catch (IOException | NumberFormatException e) {
        int at =
            reader.moveTo(
                e instanceof JsonParseException
                    ? ((JsonParseException) e).getLocation()
                    : JsonLocation.NA);
        String message = String.valueOf(e.getMessage());
        if (!message.contains("was expecting comma") || repairs == MAX_MISSING_COMMAS) {
          throw reader.error(SqlState.CANNOT_CONNECT, explain(message, text.charAt(at)));
        }
        // DataX reads a job that lacks a comma, and Jackson has no option for that.
        text.insert(at, ',');
      }
    }
  }

  private JsonValue value(JsonParser parser, int depth) throws IOException {
    moveTo(parser.currentTokenLocation());
    int start = line;
    if (depth > MAX_DEPTH) {
      throw error(SqlState.LIMIT_EXCEEDED, "nesting is over the limit of " + MAX_DEPTH);
    } else if (++values > MAX_VALUES) {
      throw error(
          SqlState.LIMIT_EXCEEDED, "the file is over the limit of " + MAX_VALUES + " values");
    }
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw error(SqlState.CANNOT_CONNECT, "the file ends where JSON needs a value");
    } else if (token == JsonToken.START_OBJECT) {
      Map<String, JsonValue> members = new LinkedHashMap<>();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        if (members.containsKey(key)) {
          moveTo(parser.currentTokenLocation());
          throw error(SqlState.CANNOT_CONNECT, "duplicate key \"" + key + "\"");
        }
        parser.nextToken();
        members.put(key, value(parser, depth + 1));
      }
      return new JsonValue(null, null, members, start);
    } else if (token == JsonToken.START_ARRAY) {
      List<JsonValue> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(parser, depth + 1));
      }
      return new JsonValue(null, items, null, start);
    }
    Object scalar =
        token.isBoolean() ? (Object) parser.getBooleanValue() : parser.getValueAsString();
    return new JsonValue(token.isNumeric() ? parser.getDecimalValue() : scalar, null, null, start);
  }

  /** Counts lines up to a place, and returns its offset. Jackson misses those inside strings. */
  private int moveTo(JsonLocation place) {
    for (long end = Math.min(place.getCharOffset(), text.length() - 1); counted < end; counted++) {
      line += text.charAt(counted) == '\n' ? 1 : 0;
    }
    return counted;
  }

  /** Jackson's own message quotes the text, which may hold a password. */
  private static String explain(String message, char found) {
    if (message.startsWith("Unexpected end-of-input")) {
      return "the file ends before the JSON does; look for a missing quote or bracket";
    } else if (message.startsWith("Unrecognized character escape")) {
      return "a backslash in a string must be written twice";
    } else if (message.contains("(for root ")) {
      return SURPLUS;
    }
    return "this is not valid JSON; check the quotes, commas and backslashes"
        + (found > '~' ? String.format(", and the character U+%04X", (int) found) : "");
  }

  private ConfigException error(SqlState state, String cause) {
    return new ConfigException(state, file + ", line " + line + ": " + cause + ".");
  }
}
