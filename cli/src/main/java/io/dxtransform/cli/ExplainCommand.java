package io.dxtransform.cli;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "explain",
    description = "Shows a statement's route, where each step runs, and the SQL that is sent.")
final class ExplainCommand implements Callable<Integer> {
  @Mixin final ConnectionOptions target;
  @Mixin final RoleOption as = new RoleOption();
  @Mixin final SqlInput input = new SqlInput();

  private final Terminal terminal;

  ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
    target = new ConnectionOptions(terminal);
  }

  @Override
  public Integer call() throws CommandFailure, IOException, SQLException {
    String sql = input.read(terminal);
    try (Connection connection = target.masked(as.roles());
        Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("EXPLAIN " + sql)) {
      List<OutputColumn> columns = OutputColumn.of(plan.getMetaData());
      if (columns.size() == 1) {
        while (plan.next()) {
          terminal.print(plan.getString(1));
        }
        return 0;
      }
      // A statement that reaches no protected table gets the source's plan, a table on MySQL.
      try (RowWriter writer = new TableWriter(columns, terminal.out())) {
        while (plan.next()) {
          writer.write(OutputColumn.read(columns, plan));
        }
      }
    }
    return 0;
  }
}
