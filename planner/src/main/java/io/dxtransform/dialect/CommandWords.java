package io.dxtransform.dialect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The tokens of a session command in lower case, read from left to right.
 *
 * <p>A string or a quoted name starts with {@link #QUOTED} in place of its quotes, so that it is
 * never taken for a keyword or a symbol: {@code SET @a = ','} is the four words {@code set @a =
 * ',}.
 */
public final class CommandWords {
  public static final String QUOTED = "'";

  private static final List<String> TRANSACTION_MODES =
      Arrays.asList(
          "isolation",
          "level",
          "serializable",
          "repeatable",
          "read",
          "committed",
          "uncommitted",
          "snapshot",
          "only",
          "write",
          "not",
          "deferrable",
          ",");

  private final List<String> words;
  private int at;

  public CommandWords(List<String> words) {
    this.words = words;
  }

  public boolean atEnd() {
    return at == words.size();
  }

  /** Whether these keywords or symbols come next, in this order. */
  public boolean startsWith(String... keywords) {
    int end = at + keywords.length;
    return end <= words.size() && words.subList(at, end).equals(Arrays.asList(keywords));
  }

  /** Reads these keywords or symbols if they come next, in this order. */
  public boolean accept(String... keywords) {
    boolean found = startsWith(keywords);
    at += found ? keywords.length : 0;
    return found;
  }

  /** Reads one of these keywords or symbols if it comes next. */
  public boolean acceptAny(String... keywords) {
    return Arrays.stream(keywords).anyMatch(this::accept);
  }

  /** Reads the longest phrase that the list has. A list writes TABLE STATUS as table-status. */
  public boolean acceptListed(AllowList phrases) {
    for (int end = Math.min(words.size(), at + 3); end > at; end--) {
      if (phrases.has(String.join("-", words.subList(at, end)))) {
        at = end;
        return true;
      }
    }
    return false;
  }

  /** Reads one word, quoted or not. It is empty at the end. */
  public String next() {
    return atEnd() ? "" : unquoted(words.get(at++));
  }

  /** Reads a name such as {@code app.tenant}. */
  public String dottedName() {
    StringBuilder name = new StringBuilder(next());
    while (accept(".")) {
      name.append('.').append(next());
    }
    return name.toString();
  }

  /** Whether exactly these keywords are left. */
  public boolean restIs(String... keywords) {
    return at + keywords.length == words.size() && startsWith(keywords);
  }

  /** Whether what is left, without quotes and with a space between words, matches the pattern. */
  public boolean restMatches(String pattern) {
    return rest().stream()
        .map(CommandWords::unquoted)
        .collect(Collectors.joining(" "))
        .matches(pattern);
  }

  /** Whether all that is left is such as {@code ISOLATION LEVEL SERIALIZABLE, READ ONLY}. */
  public boolean restIsTransactionModes() {
    return TRANSACTION_MODES.containsAll(rest());
  }

  /** What is left, cut at each comma outside brackets. */
  public List<CommandWords> splitAtCommas() {
    List<CommandWords> parts = new ArrayList<>();
    int start = at;
    int depth = 0;
    for (int i = at; i < words.size(); i++) {
      String word = words.get(i);
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if (depth == 0 && word.equals(",")) {
        parts.add(new CommandWords(words.subList(start, i)));
        start = i + 1;
      }
    }
    parts.add(new CommandWords(words.subList(start, words.size())));
    return parts;
  }

  private List<String> rest() {
    return words.subList(at, words.size());
  }

  private static String unquoted(String word) {
    return word.startsWith(QUOTED) ? word.substring(QUOTED.length()) : word;
  }
}
