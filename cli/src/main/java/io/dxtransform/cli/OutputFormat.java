package io.dxtransform.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The values of {@code --format}. */
enum OutputFormat {
  TABLE,
  CSV,
  JSONL,
  COPY;

  RowWriter open(List<OutputColumn> columns, Writer out) throws IOException {
    switch (this) {
      case CSV:
        return new CsvWriter(columns, out);
      case JSONL:
        return new JsonLinesWriter(columns, out);
      case COPY:
        return new CopyWriter(out, true);
      default:
        return new TableWriter(columns, out);
    }
  }
}
