package io.dxtransform.cli;

import io.dxtransform.cli.OutputColumn.Content;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Aligned columns. The first rows set the widths, so that the rest can stream. Nothing is cut. */
final class TableWriter implements RowWriter {
  private static final int ROWS_HELD = 1000;
  private static final int CHARACTERS_HELD = 1 << 20;
  // One long value must not pad every other row to its length.
  private static final int MAX_PADDING = 80;

  private final List<OutputColumn> columns;
  private final Writer out;
  private final int[] widths;
  private final List<String[]> held = new ArrayList<>();
  private long heldCharacters;
  private boolean streaming;

  TableWriter(List<OutputColumn> columns, Writer out) {
    this.columns = columns;
    this.out = out;
    widths = new int[columns.size()];
    hold(columns.stream().map(column -> TerminalText.visible(column.label)).toArray(String[]::new));
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    String[] cells = new String[widths.length];
    for (int i = 0; i < cells.length; i++) {
      String value = row.get(i);
      cells[i] = value == null ? "NULL" : TerminalText.visible(value);
    }
    if (streaming) {
      print(cells);
      return;
    }
    hold(cells);
    if (held.size() > ROWS_HELD || heldCharacters > CHARACTERS_HELD) {
      release();
    }
  }

  @Override
  public void close() throws IOException {
    if (!streaming) {
      release();
    }
    out.flush();
  }

  private void hold(String[] cells) {
    held.add(cells);
    for (int i = 0; i < cells.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_PADDING, TerminalText.width(cells[i])));
      heldCharacters += cells[i].length();
    }
  }

  private void release() throws IOException {
    streaming = true;
    print(held.get(0));
    StringJoiner rule = new StringJoiner("-+-", "", "\n");
    Arrays.stream(widths).forEach(width -> rule.add(StringUtils.repeat('-', width)));
    out.write(rule.toString());
    for (String[] cells : held.subList(1, held.size())) {
      print(cells);
    }
    held.clear();
  }

  private void print(String[] cells) throws IOException {
    StringJoiner line = new StringJoiner(" | ", "", "\n");
    for (int i = 0; i < cells.length; i++) {
      String padding = StringUtils.repeat(' ', widths[i] - TerminalText.width(cells[i]));
      if (columns.get(i).content == Content.NUMBER) {
        line.add(padding + cells[i]);
      } else {
        line.add(i == cells.length - 1 ? cells[i] : cells[i] + padding);
      }
    }
    out.write(line.toString());
  }
}
