package io.dxtransform.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = {
      "Checks the rules against the database, and lists what each role gets of each column.",
      "It tries the steps on sample rows. It never prints a value."
    })
final class CheckCommand implements Callable<Integer> {
  @Mixin final ConnectionOptions target;
  @Mixin final RoleOption as = new RoleOption();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, json or html.")
  ReportFormat format = ReportFormat.TABLE;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "Lists only the columns of this schema, or MySQL database. May be repeated.")
  List<String> schemas = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many rows to read from each table. The default is 1000, and 0 reads none.")
  int rows = 1000;

  private final Terminal terminal;

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
    target = new ConnectionOptions(terminal);
  }

  @Override
  public Integer call() throws CommandFailure, IOException, SQLException {
    if (rows < 0) {
      throw new CommandFailure(CommandFailure.USAGE, "--rows must be at least 0.");
    }
    CoverageSurvey survey = new CoverageSurvey(target, terminal, schemas, rows);
    CoverageReport report = survey.run(as.roles());
    survey.markSensitiveColumns();
    terminal.note(report.summary());
    format.write(report, terminal.out());
    report
        .warnings()
        .forEach(warning -> terminal.note("warning: " + TerminalText.visible(warning)));
    report.errors().forEach(error -> terminal.note("error: " + TerminalText.visible(error)));
    if (!report.errors().isEmpty()) {
      return CommandFailure.STEP_FAILS;
    }
    long tables =
        report.audiences.stream().flatMap(each -> each.tables.keySet().stream()).distinct().count();
    terminal.note("The rules are valid, and protect " + TerminalText.count(tables, "table") + ".");
    return 0;
  }
}
