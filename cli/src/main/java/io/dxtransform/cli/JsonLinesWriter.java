package io.dxtransform.cli;

import io.dxtransform.cli.OutputColumn.Content;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One JSON object for each row. Numbers keep every digit. */
final class JsonLinesWriter implements RowWriter {
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]*+)(\\.[0-9]++)?([eE][-+]?[0-9]++)?");
  private static final Pattern TRUE = Pattern.compile("(?i)t|true|1");
  private static final Pattern FALSE = Pattern.compile("(?i)f|false|0");

  private final List<OutputColumn> columns;
  private final List<String> keys = new ArrayList<>();
  private final Writer out;
  private final Matcher number = NUMBER.matcher("");
  private final StringBuilder line = new StringBuilder();

  JsonLinesWriter(List<OutputColumn> columns, Writer out) {
    this.columns = columns;
    this.out = out;
    // A join repeats labels, and a JSON reader would keep only one of their values.
    Set<String> taken = columns.stream().map(column -> column.label).collect(Collectors.toSet());
    Set<String> seen = new HashSet<>();
    for (OutputColumn column : columns) {
      String key = column.label;
      if (!seen.add(key)) {
        for (int n = 2; !taken.add(key); n++) {
          key = column.label + "_" + n;
        }
      }
      keys.add(TerminalText.jsonString(key) + ":");
    }
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    line.setLength(0);
    line.append('{');
    for (int i = 0; i < keys.size(); i++) {
      line.append(i > 0 ? "," : "").append(keys.get(i));
      line.append(json(row.get(i), columns.get(i).content));
    }
    out.append(line.append("}\n"));
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }

  private String json(@Nullable String value, Content content) {
    if (value == null) {
      return "null";
    } else if (content == Content.NUMBER && number.reset(value).matches()) {
      return value;
    } else if (content == Content.BOOLEAN && TRUE.matcher(value).matches()) {
      return "true";
    } else if (content == Content.BOOLEAN && FALSE.matcher(value).matches()) {
      return "false";
    }
    return TerminalText.jsonString(value);
  }
}
