package io.dxtransform.step.json;

import io.dxtransform.value.BadValue;
import java.util.Arrays;

/**
 * Where each value stands in a JSON text. Values are numbered in the order in which they start, so
 * the root is 0, and those inside a value follow it directly.
 *
 * <p>A library's tree would lose duplicate keys and the spelling of numbers, and building one takes
 * longer than reading a row. Nothing here recurses, so no nesting is too deep.
 */
public final class JsonIndex {
  // Each value has these entries in the table.
  private static final int KEY = 0;
  private static final int KEY_END = 1;
  private static final int START = 2;
  private static final int END = 3;
  private static final int AFTER = 4;
  private static final int PARENT = 5;
  private static final int CHILDREN = 6;
  private static final int ENTRIES = 7;

  final String text;
  private int[] table = new int[16 * ENTRIES];
  private int size;
  private int at;
  private boolean hasEscapes;

  /** Throws BadValue unless the text is one JSON value by RFC 8259. */
  public JsonIndex(String text) {
    this.text = text;
    int open = -1;
    do {
      int node = add(open);
      char first = type(node);
      if (first == '{' || first == '[') {
        at++;
        open = node;
        if (skipSpace() != closer(node)) {
          continue;
        }
      } else {
        skipScalar(first);
        finish(node);
      }
      while (open >= 0 && skipSpace() == closer(open)) {
        at++;
        finish(open);
        open = parent(open);
      }
      require(open < 0 || next() == ',');
    } while (open >= 0);
    skipSpace();
    require(at == text.length());
  }

  /** Reads up to the first character of the next value, past its key if it has one. */
  private int add(int parent) {
    if ((size + 1) * ENTRIES > table.length) {
      table = Arrays.copyOf(table, Math.multiplyExact(table.length, 2));
    }
    int row = size * ENTRIES;
    skipSpace();
    table[row + KEY] = at;
    if (parent >= 0) {
      table[parent * ENTRIES + CHILDREN]++;
      if (type(parent) == '{') {
        skipString();
        table[row + KEY_END] = at;
        skipSpace();
        require(next() == ':');
        skipSpace();
      }
    }
    require(at < text.length());
    table[row + START] = at;
    table[row + PARENT] = parent;
    return size++;
  }

  private void finish(int node) {
    table[node * ENTRIES + END] = at;
    table[node * ENTRIES + AFTER] = size;
  }

  private char closer(int container) {
    return type(container) == '{' ? '}' : ']';
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : 0;
  }

  private char next() {
    require(at < text.length());
    return text.charAt(at++);
  }

  private char skipSpace() {
    char c = peek();
    while (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
      at++;
      c = peek();
    }
    return c;
  }

  private void skipScalar(char first) {
    if (first == '"') {
      skipString();
    } else if (first >= 'a') {
      String word = first == 't' ? "true" : first == 'f' ? "false" : "null";
      require(text.startsWith(word, at));
      at += word.length();
    } else {
      skipNumber();
    }
  }

  private void skipString() {
    require(next() == '"');
    for (char c = next(); c != '"'; c = next()) {
      require(c >= ' ');
      if (c == '\\') {
        hasEscapes = true;
        at = JsonStrings.endOfEscape(text, at);
        require(at >= 0);
      }
    }
  }

  private void skipNumber() {
    skip('-');
    if (!skip('0')) {
      skipDigits();
    }
    if (skip('.')) {
      skipDigits();
    }
    if (skip('e') || skip('E')) {
      if (!skip('+')) {
        skip('-');
      }
      skipDigits();
    }
  }

  private boolean skip(char wanted) {
    boolean found = peek() == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private void skipDigits() {
    int from = at;
    while (peek() >= '0' && peek() <= '9') {
      at++;
    }
    require(at > from);
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new BadValue("the text is not JSON");
    }
  }

  /** The number of values. */
  public int size() {
    return size;
  }

  /** The value's first character. */
  private char type(int node) {
    return text.charAt(start(node));
  }

  public boolean isContainer(int node) {
    return type(node) == '{' || isArray(node);
  }

  boolean isArray(int node) {
    return type(node) == '[';
  }

  public boolean isString(int node) {
    return type(node) == '"';
  }

  public boolean isNumber(int node) {
    return type(node) <= '9' && !isString(node);
  }

  public boolean isBoolean(int node) {
    return type(node) == 't' || type(node) == 'f';
  }

  public boolean isNull(int node) {
    return type(node) == 'n';
  }

  /** The first value that is not inside this one, or else {@link #size}. */
  public int after(int node) {
    return table[node * ENTRIES + AFTER];
  }

  /** A string's content, or any other value as it is written. */
  public String text(int node) {
    return isString(node) ? string(start(node), end(node)) : text.substring(start(node), end(node));
  }

  public boolean hasKey(int node) {
    return keyEnd(node) > 0;
  }

  public String key(int node) {
    return string(memberStart(node), keyEnd(node));
  }

  boolean hasKey(int node, String key) {
    if (hasEscapes) {
      return hasKey(node) && key(node).equals(key);
    }
    int from = memberStart(node) + 1;
    return keyEnd(node) == from + key.length() + 1 && text.startsWith(key, from);
  }

  private String string(int start, int end) {
    String quoted = text.substring(start + 1, end - 1);
    return hasEscapes ? JsonStrings.unescape(quoted) : quoted;
  }

  /** Where the value's key starts, or the value itself if it has none. */
  int memberStart(int node) {
    return table[node * ENTRIES + KEY];
  }

  int keyEnd(int node) {
    return table[node * ENTRIES + KEY_END];
  }

  int start(int node) {
    return table[node * ENTRIES + START];
  }

  int end(int node) {
    return table[node * ENTRIES + END];
  }

  /** -1 for the root. */
  int parent(int node) {
    return table[node * ENTRIES + PARENT];
  }

  int children(int node) {
    return table[node * ENTRIES + CHILDREN];
  }
}
