package io.dxtransform.database;

import io.dxtransform.catalog.Name;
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

  /** Gives a task the connection to run on. */
  public interface Lender {
    <T> T lend(Connections.Task<T> task) throws SQLException;
  }

  private final Lender lender;

  public Queries(Connection connection) {
    this(
        new Lender() {
          @Override
          public <T> T lend(Connections.Task<T> task) throws SQLException {
            return task.run(connection);
          }
        });
  }

  public Queries(Lender lender) {
    this.lender = lender;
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

  /** A row's first two columns, as a schema and a name. */
  public static Name name(ResultSet row) throws SQLException {
    return new Name(row.getString(1), row.getString(2));
  }

  public <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... arguments)
      throws SQLException {
    return lender.lend(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
              statement.setObject(i + 1, arguments[i]);
            }
            return statement.execute()
                ? readAll(statement.getResultSet(), reader)
                : new ArrayList<>();
          }
        });
  }

  public List<Name> names(String sql, @Nullable Object... arguments) throws SQLException {
    return list(sql, Queries::name, arguments);
  }

  /** The first column of the first row; empty if there is none, or it is NULL. */
  public String text(String sql, @Nullable Object... arguments) throws SQLException {
    List<String> rows = list(sql, row -> Objects.toString(row.getString(1), ""), arguments);
    return rows.isEmpty() ? "" : rows.get(0);
  }

  public void run(String sql, @Nullable Object... arguments) throws SQLException {
    list(sql, row -> "", arguments);
  }
}
