package io.dxtransform.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs our own small statements on a real connection. */
public final class Queries {
  /** Makes a value of a result's current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  public Queries(Connection connection) {
    this.connection = connection;
  }

  /** Reads all rows and closes the result. */
  public static <T> List<T> readAll(ResultSet result, RowReader<T> reader) throws SQLException {
    try (ResultSet rows = result) {
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        all.add(reader.read(rows));
      }
      return all;
    }
  }

  public <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... arguments)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, arguments);
      return readAll(statement.executeQuery(), reader);
    }
  }

  private static void bind(PreparedStatement statement, @Nullable Object... arguments)
      throws SQLException {
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i]);
    }
  }

  /** The first two columns of each row, as a schema and a name. */
  public List<Name> names(String sql, @Nullable Object... arguments) throws SQLException {
    return list(sql, row -> new Name(row.getString(1), row.getString(2)), arguments);
  }

  /** The first column of the first row; empty if there is none, or it is NULL. */
  public String text(String sql, @Nullable Object... arguments) throws SQLException {
    List<String> rows = list(sql, row -> Objects.toString(row.getString(1), ""), arguments);
    return rows.isEmpty() ? "" : rows.get(0);
  }

  public void run(String sql, @Nullable Object... arguments) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, arguments);
      statement.execute();
    }
  }

  /** Asks for no rows of a relation, so that the source raises its own error if it has one. */
  public void probe(String relation) throws SQLException {
    run("SELECT 1 FROM " + relation + " WHERE 1 = 0");
  }
}
