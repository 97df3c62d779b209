package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.ColumnChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Turns the text of SHOW CREATE TABLE into that of a table which can hold the transformed rows. The
 * server prints each column, key and constraint on a line of its own.
 *
 * <pre>
 * `pin` int(11) NOT NULL,         `pin` varchar(32) NOT NULL,
 * `secret` text,
 * UNIQUE KEY `by_mail` (`mail`)   KEY `by_mail` (`mail`)
 * ) AUTO_INCREMENT=8              )
 * </pre>
 */
final class CopyDefinition {
  private static final Pattern QUOTED = Pattern.compile("`(?:[^`]|``)*+`|'(?:[^'\\\\]|\\\\.)*+'");
  private static final Pattern PARTITIONS = Pattern.compile("\\n(/\\*!\\d+)? PARTITION BY ");

  /** The columns that steps change or hide. */
  private final Set<String> changed;

  /** The generated ones among them that are computed from the transformed row. */
  private final Set<String> computed;

  private final Map<String, ColumnChange> columns = new LinkedHashMap<>();

  /** The type of each retyped column, with its character set. */
  private final Map<String, String> types;

  private final Set<String> hidden = new HashSet<>();

  CopyDefinition(
      List<ColumnChange> all,
      Map<String, String> types,
      Set<String> changed,
      Set<String> computed) {
    this.types = types;
    this.changed = new HashSet<>(changed);
    this.computed = computed;
    for (ColumnChange column : all) {
      columns.put(column.copy().name(), column);
      if (column.isHidden()) {
        hidden.add(column.copy().name());
      }
    }
    this.changed.addAll(hidden);
  }

  String from(String source) {
    String blank = withoutQuoted(source);
    int start = blank.indexOf("(\n") + 2;
    int end = blank.indexOf("\n)", start);
    List<String> definitions = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (int from = start, to; from < end; from = to + 1) {
      to = blank.indexOf('\n', from);
      String line = source.substring(from, to < end ? to - 1 : to).trim();
      String kept = line.startsWith("`") ? line : key(line);
      if (kept != null) {
        (line.startsWith("`") ? definitions : keys).add(kept);
      }
    }
    List<String> lines = new ArrayList<>();
    for (String line : definitions) {
      if (!hidden.contains(names(line).get(0))) {
        lines.add(column(line, keys));
      }
    }
    columns.values().stream().filter(ColumnChange::isAdded).forEach(c -> lines.add(retyped(c, "")));
    lines.addAll(keys);
    return source.substring(0, start)
        + ("  " + String.join(",\n  ", lines))
        + options(source.substring(end));
  }

  private String column(String line, List<String> keys) {
    List<String> names = names(line);
    String name = names.get(0);
    ColumnChange change = columns.get(name);
    if (change != null && change.isRetyped()) {
      return retyped(change, line);
    }
    String copy = line;
    if (changed.contains(name) ? !computed.contains(name) : mentions(names, hidden)) {
      copy = remove(copy, " GENERATED ALWAYS AS \\(.*\\) (VIRTUAL|STORED)");
    }
    if (mentions(names, changed)) {
      copy = remove(copy, " CHECK \\((?!json_valid\\(`_+`\\)\\)$).*");
    }
    if (mentions(names(copy), hidden)) {
      copy = remove(copy, " DEFAULT (`_+`|\\w*\\(.*\\))");
    }
    if (changed.contains(name) || keys.stream().noneMatch(key -> startsWith(key, name))) {
      copy = remove(copy, " AUTO_INCREMENT");
    }
    if (change == null || !change.isNullable()) {
      return copy;
    }
    boolean hasDefault = withoutQuoted(copy).contains(" DEFAULT ");
    return replace(copy, " NOT NULL", hasDefault ? "" : " DEFAULT NULL");
  }

  /** Of the old definition, only what has nothing to do with the type stays. */
  private String retyped(ColumnChange column, String line) {
    String name = column.copy().name();
    Matcher kept =
        Pattern.compile(" INVISIBLE(?! \\*/)| /\\*!\\d+ INVISIBLE \\*/| COMMENT ('_*')+")
            .matcher(withoutQuoted(line));
    StringBuilder copy = new StringBuilder("`" + name.replace("`", "``") + "` " + types.get(name));
    copy.append(column.isNullable() ? " DEFAULT NULL" : " NOT NULL");
    while (kept.find()) {
      copy.append(line, kept.start(), kept.end());
    }
    return copy.toString();
  }

  /** Null if the copy cannot have it. Changed values need not be unique, nor pass a check. */
  private @Nullable String key(String line) {
    String blank = withoutQuoted(line);
    int references = blank.indexOf(" REFERENCES ");
    List<String> names =
        names(
            line.substring(
                Math.max(blank.indexOf('('), 0), references < 0 ? line.length() : references));
    if (!mentions(names, changed)) {
      return line;
    } else if (mentions(names, hidden)
        || mentions(names, types.keySet())
        || !blank.matches("((PRIMARY|UNIQUE|FULLTEXT) )?KEY .*")) {
      return null;
    }
    return remove(line, "^(PRIMARY|UNIQUE) ");
  }

  private static boolean startsWith(String key, String column) {
    String blank = withoutQuoted(key);
    return blank.matches("((PRIMARY|UNIQUE) )?KEY .*")
        && names(key.substring(blank.indexOf('('))).indexOf(column) == 0;
  }

  /** The next value of AUTO_INCREMENT tells of hidden rows, and of raw values. */
  private String options(String tail) {
    Matcher partitions = PARTITIONS.matcher(withoutQuoted(tail));
    String copy = tail;
    if (partitions.find()) {
      // MySQL prints some of these names bare, and PARTITION BY KEY () means the primary key.
      String clause = tail.substring(partitions.start());
      boolean affected =
          changed.stream().anyMatch(name -> Strings.CI.contains(clause, name))
              || clause.contains("()");
      copy = affected ? tail.substring(0, partitions.start()) : tail;
    }
    return remove(copy, " AUTO_INCREMENT=\\d+");
  }

  private static boolean mentions(List<String> names, Set<String> columns) {
    return names.stream().anyMatch(columns::contains);
  }

  private static List<String> names(String text) {
    List<String> names = new ArrayList<>();
    for (Matcher quoted = QUOTED.matcher(text); quoted.find(); ) {
      if (text.charAt(quoted.start()) == '`') {
        names.add(text.substring(quoted.start() + 1, quoted.end() - 1).replace("``", "`"));
      }
    }
    return names;
  }

  private static String remove(String text, String pattern) {
    return replace(text, pattern, "");
  }

  /** Replaces the first match outside quotes. */
  private static String replace(String text, String pattern, String replacement) {
    Matcher found = Pattern.compile(pattern).matcher(withoutQuoted(text));
    return found.find()
        ? text.substring(0, found.start()) + replacement + text.substring(found.end())
        : text;
  }

  /** The same text with underscores between its quotes, so that positions stay. */
  private static String withoutQuoted(String text) {
    char[] blank = text.toCharArray();
    for (Matcher quoted = QUOTED.matcher(text); quoted.find(); ) {
      Arrays.fill(blank, quoted.start() + 1, quoted.end() - 1, '_');
    }
    return new String(blank);
  }
}
