package io.dxtransform.cli.scan;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One named value inside JSON, XML or an hstore. */
final class DocumentField {
  private static final JsonFactory JSON = new JsonFactory();

  private static final String XML_NAME = "(?:\\w{1,30}:)?([\\p{L}_][\\p{L}\\w.-]{0,63})";
  private static final Pattern XML =
      Pattern.compile(
          "<"
              + XML_NAME
              + "(?=(?:\\s[^<>]{0,500})?>(?:<!\\[CDATA\\[)?([^<\\]]{1,500}))|\\s"
              + XML_NAME
              + "=[\"']([^\"'<]{1,500})");
  private static final Pattern HSTORE = Pattern.compile("\"([^\"]{1,64})\"=>\"([^\"]{1,500})");

  /** The key of the object that holds it; empty at the top, and outside JSON. */
  final String parent;

  final String key;
  final String value;
  final ValueType type;

  private DocumentField(String parent, String key, String value, ValueType type) {
    this.parent = parent;
    this.key = key;
    this.value = value;
    this.type = type;
  }

  static boolean looksLikeJson(String text) {
    return text.startsWith("{") || text.startsWith("[");
  }

  /** None if the text is no document. One that is cut short gives those before the cut. */
  static List<DocumentField> in(String text) {
    List<DocumentField> fields = new ArrayList<>();
    if (looksLikeJson(text)) {
      readJson(text, fields);
    } else if (text.startsWith("<") || text.startsWith("\"")) {
      Matcher pair = (text.startsWith("<") ? XML : HSTORE).matcher(text);
      while (pair.find()) {
        int key = pair.group(1) != null ? 1 : 3;
        fields.add(
            new DocumentField("", pair.group(key), pair.group(key + 1).trim(), ValueType.TEXT));
      }
    }
    return fields;
  }

  /** Returns whether all of the text was JSON. */
  private static boolean readJson(String text, List<DocumentField> fields) {
    try (JsonParser parser = JSON.createParser(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
          JsonStreamContext holder = named(parser.getParsingContext());
          String parent = holder == null ? "" : key(named(holder.getParent()));
          fields.add(new DocumentField(parent, key(holder), parser.getText(), typeOf(token)));
        }
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** An array's elements go by the array's key. */
  private static @Nullable JsonStreamContext named(@Nullable JsonStreamContext from) {
    JsonStreamContext context = from;
    while (context != null && !context.inObject()) {
      context = context.getParent();
    }
    return context;
  }

  private static String key(@Nullable JsonStreamContext context) {
    return context == null ? "" : context.getCurrentName();
  }

  private static ValueType typeOf(JsonToken token) {
    if (token == JsonToken.VALUE_STRING) {
      return ValueType.TEXT;
    }
    return token == JsonToken.VALUE_NUMBER_INT ? ValueType.INTEGER : ValueType.DECIMAL;
  }
}
