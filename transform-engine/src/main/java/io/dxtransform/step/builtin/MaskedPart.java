package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;

/** The code points that a mask covers. */
final class MaskedPart {
  private static final int LONGEST = Integer.MAX_VALUE / 2;

  /** Fewer digits than these could be guessed from those that stay. */
  private static final int LEAST_COVERED_DIGITS = 4;

  private final Shape shape;
  private final int first;
  private final int second;
  private final String marker;

  private enum Shape {
    /** All but the first {@code first} and the last {@code second}. */
    MIDDLE,
    /** {@code second} code points from {@code first}. */
    RANGE,
    /** As MIDDLE, for a number of which enough digits must be covered. */
    NUMBER,
    /** What precedes the one @, but for the first character if there are several. */
    EMAIL,
    BEFORE,
    AFTER
  }

  private MaskedPart(Shape shape, int first, int second, String marker) {
    this.shape = shape;
    this.first = first;
    this.second = second;
    this.marker = marker;
  }

  static MaskedPart of(RulesNode parameter) {
    String keep = parameter.has("keepFirst") ? "keepFirst" : "keepLast";
    String range = parameter.has("start") ? "start" : "length";
    RulesNode way = parameter.either("preset", keep, range, "before", "after");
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

  private static int count(RulesNode parameter, String key, int fallback) {
    return parameter.has(key) ? Math.min(parameter.get(key).count(), LONGEST) : fallback;
  }

  private static MaskedPart keeping(int first, int last) {
    return new MaskedPart(Shape.MIDDLE, first, last, "");
  }

  private static MaskedPart preset(RulesNode name) {
    switch (name.choice("phone", "email", "idCard", "bankCard", "name")) {
      case "phone":
        return new MaskedPart(Shape.NUMBER, 3, 4, "");
      case "email":
        return new MaskedPart(Shape.EMAIL, 1, 0, "@");
      case "name":
        return keeping(1, 0);
      default:
        return new MaskedPart(Shape.NUMBER, 6, 4, "");
    }
  }

  int from(String text, int size) {
    switch (shape) {
      case EMAIL:
        return markerAt(text) > first ? first : 0;
      case AFTER:
        int at = markerAt(text);
        return at < 0 ? size : at + CodePoints.length(marker);
      default:
        return first;
    }
  }

  String fromSql(SqlWords words, String text) throws NoSqlForm {
    switch (shape) {
      case EMAIL:
        return String.format(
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
      case NUMBER:
        return size - second;
      case RANGE:
        return Math.min(size, first + second);
      case EMAIL:
      case BEFORE:
        return markerAt(text);
      default:
        return size;
    }
  }

  String toSql(SqlWords words, String text) throws NoSqlForm {
    switch (shape) {
      case MIDDLE:
      case NUMBER:
        return "(" + words.length(text) + " - " + second + ")";
      case RANGE:
        // Some sources' LEAST skips NULL, which is harmless: the slices of NULL are NULL.
        return "LEAST(" + words.length(text) + ", " + (first + second) + ")";
      case EMAIL:
      case BEFORE:
        return markerSql(words, text);
      default:
        return words.length(text);
    }
  }

  /** Whether covering these bounds is enough. If not, the text is covered whole. */
  boolean suffices(String text, int from, int to) {
    if (shape == Shape.EMAIL && text.indexOf('@', text.indexOf('@') + 1) >= 0) {
      // A second address. Nothing says where the first one ends and it starts.
      return false;
    }
    return to >= from + leastCovered();
  }

  String sufficesSql(SqlWords words, String text, String from, String to) throws NoSqlForm {
    if (shape == Shape.EMAIL) {
      String second = markerSql(words, words.sliceFrom(text, "(" + to + " + 1)"));
      return to + " > 0 AND " + second + " < 0";
    }
    return to + " >= " + from + " + " + leastCovered();
  }

  private int leastCovered() {
    return shape == Shape.NUMBER ? LEAST_COVERED_DIGITS : 1;
  }

  private int markerAt(String text) {
    int at = text.indexOf(marker);
    return at < 0 ? at : text.codePointCount(0, at);
  }

  private String markerSql(SqlWords words, String text) throws NoSqlForm {
    return words.indexOf(text, words.text(marker));
  }
}
