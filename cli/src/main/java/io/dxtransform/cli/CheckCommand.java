package io.dxtransform.cli;

import io.dxtransform.jdbc.Inspection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "check",
    description = "Checks the rules against the database, and lists what they protect.")
final class CheckCommand implements Callable<Integer> {
  @Mixin final ConnectionOptions target;

  private final Terminal terminal;

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
    target = new ConnectionOptions(terminal);
  }

  @Override
  public Integer call() throws CommandFailure, IOException, SQLException {
    // Connecting is the check: the driver accepts no rules that do not fit the database.
    try (Connection connection = target.masked()) {
      Inspection inspection = connection.unwrap(Inspection.class);
      Map<String, List<String>> tables = inspection.protectedTables();
      terminal.print("Protected tables");
      for (Map.Entry<String, List<String>> table : tables.entrySet()) {
        terminal.print("  " + TerminalText.visible(table.getKey()));
        for (String step : table.getValue()) {
          terminal.print("    " + TerminalText.visible(step));
        }
      }
      printVerdicts("Views", inspection.views());
      printVerdicts("Routines", inspection.routines());
      terminal.note(
          "The rules are valid, and protect " + TerminalText.count(tables.size(), "table") + ".");
    }
    return 0;
  }

  private void printVerdicts(String title, Map<String, String> verdicts) throws IOException {
    if (!verdicts.isEmpty()) {
      terminal.print("\n" + title);
    }
    for (Map.Entry<String, String> entry : verdicts.entrySet()) {
      terminal.print("  " + TerminalText.visible(entry.getKey() + ": " + entry.getValue()));
    }
  }
}
