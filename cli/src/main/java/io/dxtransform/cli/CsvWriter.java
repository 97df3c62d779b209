package io.dxtransform.cli;

import io.dxtransform.cli.OutputColumn.Content;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** CSV with a header, in which no value can become a spreadsheet's formula. */
final class CsvWriter implements RowWriter {
  private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*+[-=+@＝＋－＠]|[\t\r]");
  private static final Pattern NEGATIVE = Pattern.compile("-[0-9.]++([eE][-+]?[0-9]++)?");

  private final List<OutputColumn> columns;
  private final Writer out;
  private final StringBuilder line = new StringBuilder();

  CsvWriter(List<OutputColumn> columns, Writer out) throws IOException {
    this.columns = columns;
    this.out = out;
    StringJoiner header = new StringJoiner(",", "", "\n");
    columns.forEach(column -> header.add(field(column.label)));
    out.write(header.toString());
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    line.setLength(0);
    for (int i = 0; i < row.size(); i++) {
      String value = row.get(i);
      if (value != null) {
        // The type alone does not say it: SQLite keeps any text in a numeric column.
        boolean negative =
            columns.get(i).content == Content.NUMBER
                && value.startsWith("-")
                && NEGATIVE.matcher(value).matches();
        line.append(negative || isPlain(value) ? value : field(value));
      }
      line.append(i + 1 < row.size() ? "," : "");
    }
    out.append(line.append('\n'));
  }

  /** Whether text surely needs nothing of {@link #field}. */
  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == ',' || c == '"' || c == ';') {
        return false;
      }
    }
    return !text.isEmpty() && Character.isLetterOrDigit(text.charAt(0));
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }

  private static String field(String value) {
    String text = TerminalText.visibleExcept(value, "\n\r\t");
    if (FORMULA.matcher(text).lookingAt()) {
      text = "'" + text;
    }
    // Some spreadsheets also split at a semicolon or a tab. Quotes tell empty text from NULL.
    boolean quoted = text.isEmpty() || StringUtils.containsAny(text, ",\"\n\r\t;");
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
