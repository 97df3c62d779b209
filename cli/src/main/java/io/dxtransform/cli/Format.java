package io.dxtransform.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The values of {@code --format}. */
enum Format {
  TABLE,
  CSV,
  JSONL;

  RowWriter open(List<Heading> headings, Writer out) throws IOException {
    switch (this) {
      case CSV:
        return new CsvWriter(headings, out);
      case JSONL:
        return new JsonLinesWriter(headings, out);
      default:
        return new TableWriter(headings, out);
    }
  }
}
