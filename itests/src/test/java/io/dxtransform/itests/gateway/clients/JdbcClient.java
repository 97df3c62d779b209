package io.dxtransform.itests.gateway.clients;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * A JDBC driver, in this JVM.
 *
 * @param scheme such as {@code postgresql}
 * @param options what follows the {@code ?} in the URL
 * @param driver null for the one that DriverManager has
 */
record JdbcClient(String name, String scheme, String options, Set<Verb> verbs, Driver driver)
    implements Client {
  /** pgjdbc names a statement at its fifth run, and asks for binary results from its sixth. */
  private static final int RUNS_UNTIL_BINARY = 6;

  JdbcClient(String name, String scheme, String options, Set<Verb> verbs) {
    this(name, scheme, options, verbs, null);
  }

  @Override
  public String run(Endpoint endpoint, List<ClientCase> cases) throws SQLException {
    String url =
        "jdbc:%s://127.0.0.1:%d/%s?%s"
            .formatted(scheme, endpoint.port(), endpoint.database(), options);
    Properties login = new Properties();
    login.putAll(Map.of("user", endpoint.user(), "password", endpoint.password()));
    StringJoiner seen = new StringJoiner("\n");
    for (ClientCase each : cases) {
      seen.add("== " + each.name());
      try (Connection connection =
          (driver == null ? DriverManager.getDriver(url) : driver).connect(url, login)) {
        for (Step step : each.steps()) {
          try {
            take(step, connection, seen);
          } catch (SQLException e) {
            seen.add("error " + e.getSQLState() + " " + e.getMessage());
          }
        }
      }
    }
    return seen.toString();
  }

  private static void take(Step step, Connection connection, StringJoiner seen)
      throws SQLException {
    switch (step.verb()) {
      case BIND, BATCH -> prepared(connection, step.text(), step.values(), seen);
      case BINARY ->
          prepared(
              connection, step.text(), Collections.nCopies(RUNS_UNTIL_BINARY, List.of()), seen);
      case FETCH -> {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
          statement.setFetchSize(7);
          print(statement.executeQuery(step.text()), seen);
        } finally {
          connection.setAutoCommit(true);
        }
      }
      case COPY -> {
        CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(step.text());
        for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
          seen.add(HexFormat.of().formatHex(row));
        }
        seen.add("count " + copy.getHandledRowCount());
      }
      case CANCEL -> cancel(connection, step.text());
      case REFLECT -> reflect(connection, step.text(), seen);
      default -> {
        try (Statement statement = connection.createStatement()) {
          printAll(statement, statement.execute(step.text()), seen);
        }
      }
    }
  }

  private static void prepared(
      Connection connection, String sql, List<List<Object>> runs, StringJoiner seen)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (List<Object> values : runs) {
        for (int i = 0; i < values.size(); i++) {
          statement.setObject(i + 1, values.get(i));
        }
        printAll(statement, statement.execute(), seen);
      }
    }
  }

  private static void cancel(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      statement.execute(sql);
    }
  }

  private static void reflect(Connection connection, String table, StringJoiner seen)
      throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    String database = connection.getCatalog();
    print(catalog.getTables(database, null, table, null), seen);
    print(catalog.getColumns(database, null, table, "%"), seen);
    print(catalog.getPrimaryKeys(database, null, table), seen);
    print(catalog.getImportedKeys(database, null, table), seen);
  }

  private static void printAll(Statement statement, boolean hasRows, StringJoiner seen)
      throws SQLException {
    for (; hasRows || statement.getUpdateCount() != -1; hasRows = statement.getMoreResults()) {
      if (hasRows) {
        print(statement.getResultSet(), seen);
      } else {
        seen.add("count " + statement.getUpdateCount());
      }
    }
  }

  private static void print(ResultSet result, StringJoiner seen) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    StringJoiner head = new StringJoiner("|");
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      head.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i));
    }
    seen.add(head.toString());
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        row.add(
            result.getObject(i) instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : result.getString(i));
      }
      seen.add(row.toString());
    }
  }
}
