package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dxtransform.catalog.Name;
import io.dxtransform.cli.CoverageReport.Audience;
import io.dxtransform.cli.CoverageReport.Entry;
import io.dxtransform.cli.OutputColumn.Content;
import io.dxtransform.cli.draft.DraftPlanner;
import io.dxtransform.cli.draft.RulesDraft;
import io.dxtransform.cli.draft.Schema;
import io.dxtransform.cli.draft.Style;
import io.dxtransform.cli.scan.Guess;
import io.dxtransform.cli.scan.SensitiveColumnFinder;
import io.dxtransform.cli.scan.SensitiveKind;
import io.dxtransform.coverage.ColumnCoverage;
import io.dxtransform.coverage.QualifiedColumn;
import io.dxtransform.source.Source;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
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

  @Option(
      names = "--style",
      paramLabel = "STYLE",
      description =
          "What the draft puts in a value's place: mask (stars, the default) or fake (plausible values).")
  Style style = Style.MASK;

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
    CoverageReport report =
        target.namesRules() ? new CoverageSurvey(target, terminal, schemas, rows).run(null) : null;
    try (Source real = target.real()) {
      TableScanner scanner = new TableScanner(real, terminal, rows, this::isIgnored);
      Schema schema = scanner.scanSchemas(schemas);
      DraftPlanner planner = new DraftPlanner(real, schema, scanner.rows, style);
      if (report == null) {
        draft(scanner.finder, planner);
      } else {
        scanner.scan(unexpandedViews(report.entries()));
        audit(report, scanner.finder, planner);
      }
    }
    return 0;
  }

  private void draft(SensitiveColumnFinder finder, DraftPlanner planner)
      throws CommandFailure, IOException, SQLException {
    if (finder.findings().isEmpty()) {
      terminal.note("No column looks sensitive.");
    } else {
      list(finder.findings(), terminal.err());
    }
    RulesDraft draft = planner.plan(finder.findings());
    write(draft, draft.whole(finder.unread().keySet()));
    requireAllRead(finder);
  }

  private void audit(CoverageReport report, SensitiveColumnFinder finder, DraftPlanner planner)
      throws CommandFailure, IOException, SQLException {
    Map<QualifiedColumn, Entry> entries = new LinkedHashMap<>();
    Map<QualifiedColumn, Guess> findings = new LinkedHashMap<>(finder.findings());
    for (Entry entry : report.entries()) {
      entries.put(entry.name, entry);
      if (!isIgnored(entry.name)
          && entry.coverage.values().stream()
              .anyMatch(column -> column.sample.keepsPersonalData())) {
        findings.putIfAbsent(entry.name, new Guess(SensitiveKind.COPY, "what the rules return"));
      }
    }
    Map<QualifiedColumn, Guess> missed = new LinkedHashMap<>();
    findings.forEach(
        (name, guess) -> {
          Entry entry = entries.get(name);
          List<Audience> raw = new ArrayList<>(report.connected());
          raw.removeIf(audience -> entry != null && !showsRaw(guess, entry.coverage.get(audience)));
          if (raw.size() == report.connected().size()) {
            missed.put(name, guess);
          } else if (!raw.isEmpty()) {
            terminal.note(TerminalText.visible(name + " is raw" + report.forWhom(raw)));
          }
        });
    if (missed.isEmpty()) {
      requireAllRead(finder);
      terminal.note(
          "The rules miss none of the columns that looked sensitive. A scan guesses from names and"
              + " the first rows, so read what check lists as raw too.");
      return;
    }
    list(missed, terminal.out());
    if (output != null) {
      RulesDraft draft = planner.plan(missed);
      write(draft, draft.stepsOnly());
    }
    throw new CommandFailure(
        CommandFailure.COLUMNS_MISSED,
        "The rules miss "
            + TerminalText.count(missed.size(), "sensitive-looking column")
            + ". Add a step for each, or name it in --ignore.");
  }

  private static void requireAllRead(SensitiveColumnFinder finder) throws CommandFailure {
    if (!finder.unread().isEmpty()) {
      throw new CommandFailure(
          CommandFailure.FAILED,
          TerminalText.count(finder.unread().size(), "table")
              + " could not be read. Use a login that may read everything, or leave one out with --ignore 'TABLE.*'.");
    }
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
  private static boolean showsRaw(Guess guess, @Nullable ColumnCoverage column) {
    if (column == null || !column.verdict.access.mayBeRaw()) {
      return false;
    } else if (column.sample.isEmpty()) {
      return !column.isReplaced;
    }
    // A step that cuts personal data out of text rightly leaves the other texts as they are.
    return column.sample.keepsSensitiveText()
        || (column.sample.staysUnchanged() && !guess.kind.isPartial());
  }

  private boolean isIgnored(QualifiedColumn column) {
    return ignored.stream()
        .map(
            name ->
                Arrays.stream(name.split("\\*", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining(".*", "(?isu)(.*\\.)?", "")))
        .anyMatch(column.toString()::matches);
  }

  private void write(RulesDraft draft, String text) throws IOException {
    draft
        .warnings()
        .forEach(
            (column, warning) ->
                terminal.note("warning: " + TerminalText.visible(column + ": " + warning)));
    if (output == null) {
      terminal.print(text);
    } else {
      try (OutputStream file = new FileOutputStream(output.toFile())) {
        file.write((text + "\n").getBytes(UTF_8));
      }
      terminal.note("Wrote the draft to " + output);
    }
    if (draft.needsKey()) {
      terminal.note(
          "The draft takes its key from "
              + RulesDraft.KEY_VARIABLE
              + ". Set that to a long random text, and keep it secret.");
    }
  }

  private static void list(Map<QualifiedColumn, Guess> findings, Writer out) throws IOException {
    List<OutputColumn> columns =
        Stream.of("column", "looks like", "judged by")
            .map(label -> new OutputColumn(label, Content.TEXT))
            .collect(Collectors.toList());
    try (RowWriter table = new TableWriter(columns, out)) {
      for (Map.Entry<QualifiedColumn, Guess> finding : findings.entrySet()) {
        table.write(
            Arrays.<@Nullable String>asList(
                finding.getKey().toString(),
                finding.getValue().kind.label,
                finding.getValue().evidence));
      }
    }
  }
}
