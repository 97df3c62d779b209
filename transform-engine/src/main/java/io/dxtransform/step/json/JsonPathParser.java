package io.dxtransform.step.json;

import io.dxtransform.step.json.JsonPathQuery.Segment;
import io.dxtransform.step.json.JsonPathQuery.Selector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSONPath (RFC 9535), without functions, steps in slices and comparisons of two paths. It is
 * strict, since a path that is misread finds nothing, and so leaves in clear what it was to mask.
 */
final class JsonPathParser {
  private static final Pattern NAME = Pattern.compile("[\\w$@\\p{L}\\p{M}\\p{N}-]+");
  private static final Pattern INDEX = Pattern.compile("-?\\d{1,9}");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d{1,4})?");
  private static final Pattern WORD = Pattern.compile("true|false|null");
  private static final Pattern OPERATOR = Pattern.compile("[=!<>]=|[<>]");

  private final String path;
  private int at;

  JsonPathParser(String path) {
    this.path = path;
  }

  JsonPathQuery whole() {
    expect("$");
    JsonPathQuery query = segments();
    if (at < path.length()) {
      throw expected(". or [");
    }
    return query;
  }

  private JsonPathQuery segments() {
    List<Segment> segments = new ArrayList<>();
    while (path.startsWith(".", at) || path.startsWith("[", at)) {
      boolean anyDepth = take("..");
      segments.add(new Segment(anyDepth, take("[") ? union() : dotted(anyDepth)));
    }
    return new JsonPathQuery(segments);
  }

  private Selector dotted(boolean pastDots) {
    if (!pastDots) {
      expect(".");
    }
    if (take("*")) {
      return (json, child, position) -> true;
    }
    String name = take(NAME);
    if (name == null) {
      throw expected("a name or *");
    }
    return named(name);
  }

  private static Selector named(String name) {
    return (json, child, position) -> json.hasKey(child, name);
  }

  private Selector union() {
    Selector union = selector();
    while (takeToken(",")) {
      union = either(union, selector());
    }
    expect("]");
    return union;
  }

  private static Selector either(Selector one, Selector other) {
    return (json, child, position) ->
        one.selects(json, child, position) || other.selects(json, child, position);
  }

  private Selector selector() {
    if (takeToken("*")) {
      return (json, child, position) -> true;
    } else if (takeToken("?")) {
      return disjunction();
    }
    String name = string();
    return name == null ? indexOrSlice() : named(name);
  }

  private Selector indexOrSlice() {
    String first = take(INDEX);
    int from = first == null ? 0 : Integer.parseInt(first);
    if (!takeToken(":")) {
      if (first == null) {
        throw expected("a name in quotes, an index, * or ?");
      }
      return slice(from, from == -1 ? Integer.MAX_VALUE : from + 1);
    }
    String last = take(INDEX);
    int to = last == null ? Integer.MAX_VALUE : Integer.parseInt(last);
    if (to == 0 || ((from < 0) == (to < 0) && from >= to)) {
      throw new IllegalArgumentException("its slice is always empty");
    }
    return slice(from, to);
  }

  /** A negative index counts from the end. */
  private static Selector slice(int from, int to) {
    return (json, child, position) -> {
      int array = json.parent(child);
      int length = json.children(array);
      return json.isArray(array)
          && position >= (from < 0 ? length + from : from)
          && position < (to < 0 ? length + to : to);
    };
  }

  private Selector disjunction() {
    Selector first = conjunction();
    return takeToken("||") ? either(first, disjunction()) : first;
  }

  private Selector conjunction() {
    Selector first = condition();
    return takeToken("&&") ? not(either(not(first), not(conjunction()))) : first;
  }

  private static Selector not(Selector selector) {
    return (json, child, position) -> !selector.selects(json, child, position);
  }

  private Selector condition() {
    if (takeToken("!")) {
      return not(condition());
    } else if (takeToken("(")) {
      Selector inner = disjunction();
      expect(")");
      return inner;
    }
    expect("@");
    JsonPathQuery operand = segments();
    skipSpace();
    String operator = take(OPERATOR);
    if (operator == null) {
      return (json, child, position) -> !operand.find(json, child).isEmpty();
    }
    return operator.equals("!=") ? not(comparison(operand, "==")) : comparison(operand, operator);
  }

  private Selector comparison(JsonPathQuery operand, String operator) {
    BiFunction<JsonIndex, Integer, @Nullable Integer> order = literal();
    return (json, child, position) ->
        operand.find(json, child).stream()
            .anyMatch(
                found -> {
                  Integer sign = order.apply(json, child + found);
                  return sign != null && operator.contains(sign < 0 ? "<" : sign > 0 ? ">" : "=");
                });
  }

  /** Gives a value's order against the literal, or null if the two are of different types. */
  private BiFunction<JsonIndex, Integer, @Nullable Integer> literal() {
    skipSpace();
    String string = string();
    if (string != null) {
      return (json, node) -> json.isString(node) ? json.text(node).compareTo(string) : null;
    }
    String number = take(NUMBER);
    if (number != null) {
      BigDecimal exact = new BigDecimal(number);
      return (json, node) -> json.isNumber(node) ? compare(json.text(node), exact) : null;
    }
    String word = take(WORD);
    if (word == null) {
      throw expected("a string, a number, true, false or null");
    }
    return (json, node) -> json.text.startsWith(word, json.start(node)) ? 0 : null;
  }

  /** BigDecimal cannot hold every exponent that JSON can, and a double lacks digits. */
  private static int compare(String number, BigDecimal other) {
    return NUMBER.matcher(number).matches()
        ? new BigDecimal(number).compareTo(other)
        : (int) Math.signum(Double.parseDouble(number) - other.doubleValue());
  }

  /** A string in single or double quotes; null if none starts here. */
  private @Nullable String string() {
    String quote = take("'") ? "'" : take("\"") ? "\"" : null;
    if (quote == null) {
      return null;
    }
    StringBuilder escaped = new StringBuilder();
    while (!take(quote)) {
      int end = path.startsWith("\\", at) ? JsonStrings.endOfEscape(path, at + 1) : at + 1;
      if (take("\\'")) {
        escaped.append('\'');
      } else if (end < 0 || end > path.length()) {
        throw expected(end < 0 ? "one of JSON's escapes" : quote);
      } else {
        escaped.append(path, at, end);
        at = end;
      }
    }
    return JsonStrings.unescape(escaped.toString());
  }

  private void skipSpace() {
    while (path.startsWith(" ", at)) {
      at++;
    }
  }

  private boolean take(String wanted) {
    boolean found = path.startsWith(wanted, at);
    at += found ? wanted.length() : 0;
    return found;
  }

  private @Nullable String take(Pattern wanted) {
    Matcher matcher = wanted.matcher(path).region(at, path.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher.group();
  }

  /** Inside brackets, spaces may stand on both sides. */
  private boolean takeToken(String wanted) {
    skipSpace();
    boolean found = take(wanted);
    skipSpace();
    return found;
  }

  private void expect(String wanted) {
    if (!take(wanted)) {
      throw expected(wanted);
    }
  }

  private IllegalArgumentException expected(String wanted) {
    return new IllegalArgumentException("expected " + wanted + " at character " + (at + 1));
  }
}
