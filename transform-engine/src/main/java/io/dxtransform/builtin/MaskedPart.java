package io.dxtransform.builtin;

import io.dxtransform.config.Node;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.sql.SqlWords;

/**
 * The code points that a mask covers. Bounds that enclose nothing mean that the text lacks them.
 */
final class MaskedPart {
  private static final int LONGEST = Integer.MAX_VALUE / 2;

  private final Shape shape;
  private final int first;
  private final int second;
  private final String marker;

  private enum Shape {
    /** All but the first {@code first} and the last {@code second}. */
    MIDDLE,
    /** {@code second} code points from {@code first}. */
    RANGE,
    /** What precedes the marker, but for the first {@code first} if more than those precede it. */
    BEFORE,
    AFTER
  }

  private MaskedPart(Shape shape, int first, int second, String marker) {
    this.shape = shape;
    this.first = first;
    this.second = second;
    this.marker = marker;
  }

  static MaskedPart of(Node parameter) {
    String keep = parameter.has("keepFirst") ? "keepFirst" : "keepLast";
    String range = parameter.has("start") ? "start" : "length";
    Node way = parameter.either("preset", keep, range, "before", "after");
    switch (way == null ? keep : way.key()) {
      case "preset":
        return preset(parameter.get("preset"));
      case "before":
        return new MaskedPart(Shape.BEFORE, 0, 0, parameter.get("before").nonEmptyText());
      case "after":
        return new MaskedPart(Shape.AFTER, 0, 0, parameter.get("after").nonEmptyText());
      case "start":
      case "length":
        return new MaskedPart(
            Shape.RANGE, count(parameter, "start", 0), count(parameter, "length", LONGEST), "");
      default:
        return keeping(count(parameter, "keepFirst", 0), count(parameter, "keepLast", 0));
    }
  }

  private static int count(Node parameter, String key, int fallback) {
    return parameter.has(key) ? Math.min(parameter.get(key).count(), LONGEST) : fallback;
  }

  private static MaskedPart keeping(int first, int last) {
    return new MaskedPart(Shape.MIDDLE, first, last, "");
  }

  private static MaskedPart preset(Node name) {
    switch (name.choice("phone", "email", "idCard", "bankCard", "name")) {
      case "phone":
        return keeping(3, 4);
      case "email":
        return new MaskedPart(Shape.BEFORE, 1, 0, "@");
      case "name":
        return keeping(1, 0);
      default:
        return keeping(6, 4);
    }
  }

  int from(String text, int size) {
    switch (shape) {
      case BEFORE:
        return first > 0 && markerAt(text) > first ? first : 0;
      case AFTER:
        int at = markerAt(text);
        return at < 0 ? size : at + CodePoints.length(marker);
      default:
        return first;
    }
  }

  String fromSql(SqlWords words, String text) throws NoSqlForm {
    switch (shape) {
      case BEFORE:
        return first == 0
            ? "0"
            : String.format(
                "(CASE WHEN %s > %s THEN %s ELSE 0 END)", markerSql(words, text), first, first);
      case AFTER:
        String at = markerSql(words, text);
        return String.format(
            "(CASE WHEN %s < 0 THEN %s ELSE %s + %s END)",
            at, words.length(text), at, CodePoints.length(marker));
      default:
        return Integer.toString(first);
    }
  }

  int to(String text, int size) {
    switch (shape) {
      case MIDDLE:
        return size - second;
      case RANGE:
        return Math.min(size, first + second);
      case BEFORE:
        return markerAt(text);
      default:
        return size;
    }
  }

  String toSql(SqlWords words, String text) throws NoSqlForm {
    switch (shape) {
      case MIDDLE:
        return "(" + words.length(text) + " - " + second + ")";
      case RANGE:
        // Some sources' LEAST skips NULL, which is harmless: the slices of NULL are NULL.
        return "LEAST(" + words.length(text) + ", " + (first + second) + ")";
      case BEFORE:
        return markerSql(words, text);
      default:
        return words.length(text);
    }
  }

  private int markerAt(String text) {
    int at = text.indexOf(marker);
    return at < 0 ? at : text.codePointCount(0, at);
  }

  private String markerSql(SqlWords words, String text) throws NoSqlForm {
    return words.indexOf(text, words.text(marker));
  }
}
