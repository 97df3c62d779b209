package io.dxtransform.cli;

import io.dxtransform.chain.RowAccounting;
import io.dxtransform.jdbc.Inspection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "query", description = "Runs a statement through the rules and prints its rows.")
final class QueryCommand implements Callable<Integer> {
  private static final int FETCH_SIZE = 1000;

  @Mixin final ConnectionOptions target;
  @Mixin final RoleOption as = new RoleOption();
  @Mixin final SqlInput input = new SqlInput();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table (the default), csv for spreadsheets, jsonl, or copy for a database to load.")
  OutputFormat format = OutputFormat.TABLE;

  private final Terminal terminal;
  private long rows;

  QueryCommand(Terminal terminal) {
    this.terminal = terminal;
    target = new ConnectionOptions(terminal);
  }

  @Override
  public Integer call() throws CommandFailure, IOException, SQLException {
    String sql = input.read(terminal);
    try (Connection connection = target.masked(as.roles())) {
      // PostgreSQL streams only inside a transaction.
      connection.setAutoCommit(false);
      RowAccounting accounting = connection.unwrap(Inspection.class).accounting();
      try (Statement statement = connection.createStatement()) {
        statement.setFetchSize(fetchSize(connection));
        long start = System.nanoTime();
        printResults(
            statement,
            terminal.withProgress(() -> progress(accounting, start), () -> statement.execute(sql)));
      }
      connection.commit();
      terminal.note(counts(accounting));
    }
    return 0;
  }

  /** The seconds go on while the source works on the staged rows. */
  private static String progress(RowAccounting accounting, long start) {
    long rows = accounting.rowsIn();
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start)
        + " s"
        + (rows == 0 ? "" : ", " + TerminalText.count(rows, "row") + " through the steps");
  }

  private static int fetchSize(Connection connection) throws SQLException {
    // Connector/J streams for this one value, and otherwise reads the whole result first.
    boolean connectorJ = connection.getMetaData().getDriverName().contains("MySQL Connector");
    return connectorJ ? Integer.MIN_VALUE : FETCH_SIZE;
  }

  private void printResults(Statement statement, boolean startsWithRows)
      throws IOException, SQLException {
    for (boolean hasRows = startsWithRows; ; hasRows = statement.getMoreResults()) {
      if (hasRows) {
        try (ResultSet result = statement.getResultSet()) {
          print(result, statement);
        }
        continue;
      }
      int changed = statement.getUpdateCount();
      if (changed < 0) {
        return;
      } else if (changed > 0) {
        terminal.note(TerminalText.count(changed, "row") + " changed");
      }
    }
  }

  private void print(ResultSet result, Statement statement) throws IOException, SQLException {
    List<OutputColumn> columns = OutputColumn.of(result.getMetaData());
    boolean showProgress = !terminal.showsOutput();
    try (RowWriter writer =
        format == OutputFormat.COPY && !terminal.showsOutput()
            ? new CopyWriter(terminal.out(), false)
            : format.open(columns, terminal.out())) {
      while (result.next()) {
        writer.write(OutputColumn.read(columns, result));
        if (++rows % FETCH_SIZE == 0 && showProgress) {
          terminal.progress(() -> TerminalText.count(rows, "row"));
        }
      }
    } catch (IOException e) {
      // Closing a MySQL stream would otherwise read it to its end.
      statement.cancel();
      throw e;
    }
    show(result.getWarnings());
  }

  private void show(@Nullable SQLWarning first) {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      terminal.note("warning: " + warning.getMessage());
    }
  }

  private String counts(RowAccounting accounting) {
    if (accounting.rowsIn() == 0 && accounting.rowsDirty() == 0) {
      // The source ran the steps, if there were any. Zeros would read as if nothing was masked.
      return TerminalText.count(rows, "row");
    }
    return String.format(
        Locale.ROOT,
        "%s (steps: %,d in, %,d out, %,d filtered, %,d dirty)",
        TerminalText.count(rows, "row"),
        accounting.rowsIn(),
        accounting.rowsOut(),
        accounting.rowsFiltered(),
        accounting.rowsDirty());
  }
}
