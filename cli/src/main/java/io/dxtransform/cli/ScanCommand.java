package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.cli.OutputColumn.Content;
import io.dxtransform.jdbc.Inspection;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scan",
    description = {
      "Finds columns that look sensitive, and drafts rules for them.",
      "Given rules, it lists the columns that they miss. It never prints a value."
    })
final class ScanCommand implements Callable<Integer> {
  @Mixin final ConnectionOptions target;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Writes the draft to this new file, not to standard output.")
  @Nullable Path output;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "Scans only this schema, or MySQL database. May be repeated.")
  List<String> schemas = new ArrayList<>();

  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      description =
          "Leaves out [[schema.]table.]column, in which * is a wildcard. May be repeated.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many rows to read from each table. The default is 1000.")
  int rows = 1000;

  private final Terminal terminal;

  ScanCommand(Terminal terminal) {
    this.terminal = terminal;
    target = new ConnectionOptions(terminal);
  }

  @Override
  public Integer call() throws CommandFailure, IOException, SQLException {
    if (rows < 1) {
      throw new CommandFailure(CommandFailure.USAGE, "--rows must be at least 1.");
    }
    if (output != null && Files.exists(output)) {
      throw new CommandFailure(
          CommandFailure.USAGE, output + " exists already. Name a new file for the draft.");
    }
    if (target.namesRules()) {
      audit();
    } else {
      draft();
    }
    return 0;
  }

  private void draft() throws CommandFailure, IOException, SQLException {
    List<SensitiveColumn> findings = findSensitiveColumns();
    if (findings.isEmpty()) {
      terminal.note("No column looks sensitive, so there is no draft.");
      return;
    }
    list(findings, terminal.err());
    if (output == null) {
      terminal.print(RulesDraft.of(findings));
    }
    save(findings);
  }

  private void audit() throws CommandFailure, IOException, SQLException {
    List<SensitiveColumn> missed = new ArrayList<>();
    try (Connection masked = target.masked()) {
      Inspection inspection = masked.unwrap(Inspection.class);
      for (SensitiveColumn finding : findSensitiveColumns()) {
        Set<String> changed = inspection.changedColumns(finding.schema, finding.table);
        if (changed == null || !changed.contains(finding.column)) {
          missed.add(finding);
        }
      }
    }
    if (missed.isEmpty()) {
      terminal.note("The rules change every column that looks sensitive.");
      return;
    }
    list(missed, terminal.out());
    save(missed);
    throw new CommandFailure(
        CommandFailure.COLUMNS_MISSED,
        "The rules miss "
            + TerminalText.count(missed.size(), "sensitive-looking column")
            + ". Add a step for each, or name it in --ignore.");
  }

  private List<SensitiveColumn> findSensitiveColumns()
      throws CommandFailure, IOException, SQLException {
    List<SensitiveColumn> findings;
    try (Connection real = target.real()) {
      findings = new SensitiveColumnFinder(real, terminal, rows).run(schemas);
    }
    for (String name : ignored) {
      String regex =
          Arrays.stream(name.split("\\*", -1))
              .map(Pattern::quote)
              .collect(Collectors.joining(".*", "(?isu)(.*\\.)?", ""));
      findings.removeIf(finding -> finding.fullName().matches(regex));
    }
    return findings;
  }

  private void save(List<SensitiveColumn> findings) throws IOException {
    if (output != null) {
      try (OutputStream file = new FileOutputStream(output.toFile())) {
        file.write((RulesDraft.of(findings) + "\n").getBytes(UTF_8));
      }
      terminal.note(
          "Wrote steps for " + TerminalText.count(findings.size(), "column") + " to " + output);
    }
  }

  private static void list(List<SensitiveColumn> findings, Writer out) throws IOException {
    List<OutputColumn> columns =
        Stream.of("column", "looks like", "judged by")
            .map(label -> new OutputColumn(label, Content.TEXT))
            .collect(Collectors.toList());
    try (RowWriter table = new TableWriter(columns, out)) {
      for (SensitiveColumn finding : findings) {
        table.write(
            Arrays.<@Nullable String>asList(
                finding.fullName(), finding.kind.label, finding.evidence));
      }
    }
  }
}
