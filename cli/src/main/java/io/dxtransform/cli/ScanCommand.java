package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.catalog.Name;
import io.dxtransform.cli.CoverageReport.Audience;
import io.dxtransform.cli.CoverageReport.Entry;
import io.dxtransform.cli.OutputColumn.Content;
import io.dxtransform.coverage.ColumnCoverage;
import io.dxtransform.coverage.QualifiedColumn;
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
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    List<SensitiveColumn> findings = findSensitiveColumns(Collections.emptySet());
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
    CoverageReport report = new CoverageSurvey(target, terminal, schemas, rows).run(null);
    Map<QualifiedColumn, Entry> entries = new LinkedHashMap<>();
    report.entries().forEach(entry -> entries.put(entry.name, entry));
    List<SensitiveColumn> missed = new ArrayList<>();
    for (SensitiveColumn finding : findSensitiveColumns(unexpandedViews(entries.values()))) {
      Entry entry = entries.get(finding.name());
      List<Audience> raw = new ArrayList<>(report.connected());
      raw.removeIf(audience -> entry != null && !showsRaw(finding, entry.coverage.get(audience)));
      if (raw.size() == report.connected().size()) {
        missed.add(finding);
      } else if (!raw.isEmpty()) {
        terminal.note(TerminalText.visible(finding.fullName() + " is raw" + report.forWhom(raw)));
      }
    }
    if (missed.isEmpty()) {
      terminal.note(
          "The rules miss none of the columns that looked sensitive. A scan guesses from names and"
              + " the first rows, so read what check lists as raw too.");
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

  /** The views that someone may read as they are, which no rule on a table covers. */
  private static Set<Name> unexpandedViews(Collection<Entry> entries) {
    Set<Name> views = new LinkedHashSet<>();
    for (Entry entry : entries) {
      if (entry.inView
          && entry.coverage.values().stream()
              .anyMatch(
                  each -> each.origins.contains(entry.name) && each.verdict.access.mayBeRaw())) {
        views.add(entry.name.table);
      }
    }
    return views;
  }

  /** Where the rules leave it open, the sample rows decide. With none, the declared steps do. */
  private static boolean showsRaw(SensitiveColumn finding, @Nullable ColumnCoverage column) {
    if (column == null || !column.verdict.access.mayBeRaw()) {
      return false;
    } else if (column.sample.isEmpty()) {
      return !column.isReplaced;
    }
    // A step that cuts personal data out of text rightly leaves the other texts as they are.
    return column.sample.keepsSensitiveText()
        || (column.sample.staysUnchanged() && finding.kind != SensitiveKind.FREE_TEXT);
  }

  private List<SensitiveColumn> findSensitiveColumns(Set<Name> views)
      throws CommandFailure, IOException, SQLException {
    List<SensitiveColumn> findings;
    try (Connection real = target.real()) {
      SensitiveColumnFinder finder = new SensitiveColumnFinder(real, terminal, rows);
      findings = finder.run(schemas);
      findings.addAll(finder.in(views));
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
