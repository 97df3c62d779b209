package io.dxtransform.value.array;

import io.dxtransform.value.BadValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's <code>[0:1][1:2]={{a,NULL},{"b c",""}}</code>, where the bounds are optional. */
final class BraceSyntax implements ArraySyntax {
  private static final int MAX_DIMENSIONS = 6;
  private static final String SPACE = " \t\n\r\013\f";
  private static final Pattern BOUND = Pattern.compile("\\G\\[(-?\\d{1,10}):(-?\\d{1,10})]");

  private final char delimiter;
  private final String needQuotes;

  BraceSyntax(char delimiter) {
    this.delimiter = delimiter;
    needQuotes = SPACE + "\"\\{}" + delimiter;
  }

  @Override
  public ArrayColumn parse(String text) {
    int start = text.startsWith("[") ? text.indexOf('=') + 1 : 0;
    Parser parser = new Parser(text, start);
    require(parser.skip('{'));
    List<?> elements = parser.list(1);
    require(StringUtils.containsOnly(text.substring(parser.at), SPACE));
    List<Integer> sizes = sizes(elements);
    return new ArrayColumn(text, start == 0 ? "" : bounds(text, start, sizes), elements);
  }

  /** The size of each dimension. All inner arrays must be alike, and none may be empty. */
  private static List<Integer> sizes(List<?> elements) {
    List<Integer> inner = null;
    for (Object element : elements) {
      List<Integer> own =
          element instanceof List ? sizes((List<?>) element) : Collections.emptyList();
      require(!own.contains(0) && (inner == null || inner.equals(own)));
      inner = own;
    }
    List<Integer> sizes = new ArrayList<>(inner == null ? Collections.emptyList() : inner);
    sizes.add(0, elements.size());
    return sizes;
  }

  /** The bounds must fit the sizes. The server leaves them out if all start at 1. */
  private static String bounds(String text, int end, List<Integer> sizes) {
    Matcher bound = BOUND.matcher(text);
    StringBuilder bounds = new StringBuilder();
    boolean usual = true;
    for (int size : sizes) {
      require(size > 0 && bound.find());
      long lower = Long.parseLong(bound.group(1));
      long upper = Long.parseLong(bound.group(2));
      require(upper - lower + 1 == size && lower >= Integer.MIN_VALUE && upper < Integer.MAX_VALUE);
      bounds.append('[').append(lower).append(':').append(upper).append(']');
      usual &= lower == 1;
    }
    require(bound.end() == end - 1);
    return usual ? "" : bounds + "=";
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new BadValue("it is not an array");
    }
  }

  @Override
  public String print(List<?> elements) {
    StringJoiner text = new StringJoiner(String.valueOf(delimiter), "{", "}");
    for (Object element : elements) {
      text.add(element instanceof List ? print((List<?>) element) : quoted((String) element));
    }
    return text.toString();
  }

  @Override
  public String print(boolean element) {
    return element ? "t" : "f";
  }

  private String quoted(@Nullable String element) {
    if (element == null) {
      return "NULL";
    }
    return element.isEmpty()
            || element.equalsIgnoreCase("NULL")
            || StringUtils.containsAny(element, needQuotes)
        ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : element;
  }

  private final class Parser {
    private final String text;
    int at;

    Parser(String text, int at) {
      this.text = text;
      this.at = at;
    }

    /** What follows an opening brace. */
    List<?> list(int dimension) {
      require(dimension <= MAX_DIMENSIONS);
      List<@Nullable Object> elements = new ArrayList<>();
      if (!skip('}')) {
        do {
          elements.add(skip('{') ? list(dimension + 1) : skip('"') ? inQuotes() : bare());
        } while (skip(delimiter));
        require(skip('}'));
      }
      return elements;
    }

    /** Passes any space, and then the character if it comes next. */
    boolean skip(char expected) {
      while (SPACE.indexOf(peek()) >= 0) {
        at++;
      }
      boolean found = peek() == expected;
      at += found ? 1 : 0;
      return found;
    }

    private char peek() {
      require(at < text.length());
      return text.charAt(at);
    }

    private char take() {
      char c = peek();
      at++;
      return c;
    }

    private String inQuotes() {
      StringBuilder element = new StringBuilder();
      for (char c = take(); c != '"'; c = take()) {
        element.append(c == '\\' ? take() : c);
      }
      return element.toString();
    }

    private @Nullable String bare() {
      StringBuilder element = new StringBuilder();
      int length = 0;
      boolean escaped = false;
      while (peek() != delimiter && peek() != '}') {
        char c = take();
        require(c != '"' && c != '{');
        element.append(c == '\\' ? take() : c);
        escaped |= c == '\\';
        length = SPACE.indexOf(c) < 0 ? element.length() : length;
      }
      require(length > 0);
      String trimmed = element.substring(0, length);
      return !escaped && trimmed.equalsIgnoreCase("NULL") ? null : trimmed;
    }
  }
}
