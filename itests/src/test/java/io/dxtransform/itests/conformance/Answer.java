package io.dxtransform.itests.conformance;

import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * All that a client learns from a statement.
 *
 * @param error null if it ran
 */
record Answer(
    List<String> labels,
    List<JDBCType> types,
    List<String> rows,
    List<String> warnings,
    SQLException error) {
  private static final int MYSQL_EXECUTE_DENIED = 1370;

  static Answer of(Connection connection, Query query) {
    try (Statement statement = query.open(connection)) {
      return of(statement, query);
    } catch (SQLException e) {
      return failure(e);
    }
  }

  static Answer failure(SQLException error) {
    return new Answer(List.of(), List.of(), List.of(), List.of(), error);
  }

  static Answer of(Statement statement, Query query) {
    Answer answer =
        new Answer(
            new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), null);
    try {
      boolean more = execute(statement, query);
      while (more || statement.getUpdateCount() != -1) {
        if (more) {
          answer.read(statement.getResultSet());
        }
        answer.note(statement.getWarnings());
        more = statement.getMoreResults();
      }
      answer.note(statement.getConnection().getWarnings());
    } catch (SQLException e) {
      try {
        // Notices may have come before the error.
        answer.note(statement.getWarnings());
      } catch (SQLException second) {
        e.setNextException(second);
      }
      return new Answer(answer.labels, answer.types, answer.rows, answer.warnings, e);
    }
    if (!query.ordered()) {
      Collections.sort(answer.rows);
    }
    return answer;
  }

  private static boolean execute(Statement statement, Query query) throws SQLException {
    if (query.parameters() == null) {
      return statement.execute(query.sql());
    }
    PreparedStatement prepared = (PreparedStatement) statement;
    for (int i = 0; i < query.parameters().size(); i++) {
      prepared.setObject(i + 1, query.parameters().get(i));
    }
    return prepared.execute();
  }

  private void read(ResultSet result) throws SQLException {
    ResultSetMetaData meta = result.getMetaData();
    int first = types.size();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      labels.add(meta.getColumnLabel(i));
      types.add(JDBCType.valueOf(meta.getColumnType(i)));
    }
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = first; i < types.size(); i++) {
        row.add(cell(result, i - first + 1, types.get(i)));
      }
      rows.add(row.toString());
    }
    note(result.getWarnings());
  }

  private static String cell(ResultSet row, int position, JDBCType type) throws SQLException {
    if (type.name().endsWith("BINARY") || type == JDBCType.BLOB) {
      byte[] bytes = row.getBytes(position);
      return bytes == null ? "NULL" : HexFormat.of().formatHex(bytes);
    }
    String text = row.getString(position);
    return text == null ? "NULL" : "'" + text + "'";
  }

  private void note(SQLWarning first) {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      warnings.add(warning.getMessage());
    }
  }

  boolean isRefusal() {
    return error != null
        && ("42501".equals(error.getSQLState()) || error.getErrorCode() == MYSQL_EXECUTE_DENIED);
  }

  /** Whether text appears in a row, a warning, the error or one of its causes. */
  boolean shows(String text) {
    Stream<Throwable> errors =
        error == null ? Stream.empty() : StreamSupport.stream(error.spliterator(), false);
    return Stream.of(rows.stream(), warnings.stream(), errors.map(Throwable::toString))
        .flatMap(Function.identity())
        .anyMatch(line -> line.toLowerCase(Locale.ROOT).contains(text));
  }

  /**
   * This answer with one type for all sizes of text, of bytes and of integers. On one and the same
   * table, MySQL and MariaDB report one size or another as a plan takes a temporary table or not.
   */
  Answer withoutSizes() {
    List<JDBCType> general =
        types.stream()
            .map(
                type ->
                    switch (type) {
                      case LONGVARCHAR -> JDBCType.VARCHAR;
                      case BINARY, LONGVARBINARY -> JDBCType.VARBINARY;
                      case BIGINT -> JDBCType.INTEGER;
                      default -> type;
                    })
            .toList();
    return new Answer(labels, general, rows, warnings, error);
  }

  /** How this differs from the copy's answer, if it does. */
  Optional<String> departureFrom(Answer copy) {
    if (copy.error != null) {
      // Whether a statement meets the row that it fails on is up to the plan.
      boolean onData = String.valueOf(copy.error.getSQLState()).matches("2[12].*|90053|90008");
      return error != null || onData
          ? Optional.empty()
          : Optional.of("ran, where the copy says " + copy.error);
    } else if (error != null) {
      return Optional.of("failed: " + error.getSQLState() + " " + error);
    } else if (!rows.equals(copy.rows)) {
      return Optional.of(
          rows.size() + " rows for " + copy.rows.size() + ", " + mismatch(rows, copy.rows));
    } else if (!labels.equals(copy.labels)) {
      return Optional.of("labels: " + mismatch(labels, copy.labels));
    } else if (!types.equals(copy.types)) {
      return Optional.of("types: " + mismatch(types, copy.types));
    }
    return Optional.empty();
  }

  private static String mismatch(List<?> actual, List<?> expected) {
    int at = Arrays.mismatch(actual.toArray(), expected.toArray());
    return "number %d is %s where the copy has %s"
        .formatted(
            at + 1,
            at < actual.size() ? actual.get(at) : "missing",
            at < expected.size() ? expected.get(at) : "none");
  }
}
