package io.dxtransform.cli;

import io.dxtransform.cli.CoverageReport.Audience;
import io.dxtransform.cli.CoverageReport.Entry;
import io.dxtransform.cli.OutputColumn.Content;
import io.dxtransform.coverage.Access;
import io.dxtransform.coverage.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of {@code check --format}. */
enum ReportFormat {
  TABLE,
  CSV,
  JSON,
  HTML;

  void write(CoverageReport report, Writer out) throws IOException {
    switch (this) {
      case CSV:
        writeMatrix(report, OutputFormat.CSV, out);
        break;
      case JSON:
        JsonReport.write(report, out);
        break;
      case HTML:
        HtmlReport.write(report, out);
        break;
      default:
        writeSections(report, out);
        out.write("Columns\n");
        writeMatrix(report, OutputFormat.TABLE, out);
    }
    out.flush();
  }

  private static void writeSections(CoverageReport report, Writer out) throws IOException {
    for (Map.Entry<String, List<String>> section : report.sections().entrySet()) {
      out.write(TerminalText.visible(section.getKey()) + "\n");
      for (String line : section.getValue()) {
        out.write("  " + TerminalText.visible(line) + "\n");
      }
      out.write("\n");
    }
  }

  private static void writeMatrix(CoverageReport report, OutputFormat format, Writer out)
      throws IOException {
    List<OutputColumn> header =
        Stream.concat(
                Stream.of("table", "kind", "column", "looks like"),
                report.audiences.stream().map(audience -> audience.label))
            .map(label -> new OutputColumn(label, Content.TEXT))
            .collect(Collectors.toList());
    try (RowWriter writer = format.open(header, out)) {
      for (Entry entry : report.entries()) {
        List<@Nullable String> row =
            new ArrayList<>(
                Arrays.asList(entry.table(), entry.kind(), entry.name.column, entry.looksLike()));
        for (Audience audience : report.audiences) {
          Verdict verdict = entry.verdict(audience);
          // A refusal's reason, repeated for each column, would not fit a terminal.
          boolean brief = format == OutputFormat.TABLE && verdict.access == Access.REFUSED;
          row.add(brief ? verdict.access.label() : verdict.toString());
        }
        writer.write(row);
      }
    }
  }
}
