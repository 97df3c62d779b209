package io.dxtransform.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text that PostgreSQL's COPY and MySQL's LOAD DATA both read by default: a line for each row,
 * tabs between values, {@code \N} for NULL, and no header. No value is changed.
 */
final class CopyWriter implements RowWriter {
  private static final String SPECIAL = "\\\t\n\r\0";
  private static final String ESCAPES = "\\tnr0";

  private final Writer out;
  private final boolean onScreen;
  private final StringBuilder line = new StringBuilder();

  /** On a screen, where nothing is loaded, control characters show as escapes. */
  CopyWriter(Writer out, boolean onScreen) {
    this.onScreen = onScreen;
    this.out = out;
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    line.setLength(0);
    for (int i = 0; i < row.size(); i++) {
      String value = row.get(i);
      line.append(i == 0 ? "" : "\t");
      if (value == null) {
        line.append("\\N");
      } else {
        appendEscaped(onScreen ? TerminalText.visibleExcept(value, "\t\n\r") : value);
      }
    }
    out.append(line.append('\n'));
  }

  private void appendEscaped(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      int special = c < ' ' || c == '\\' ? SPECIAL.indexOf(c) : -1;
      if (special < 0) {
        line.append(c);
      } else {
        line.append('\\').append(ESCAPES.charAt(special));
      }
    }
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }
}
