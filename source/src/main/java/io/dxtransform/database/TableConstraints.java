package io.dxtransform.database;

import io.dxtransform.catalog.Name;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** What a database requires of a table's rows, where JDBC's metadata does not tell. */
public class TableConstraints {
  /**
   * Conditions in the database's SQL, of which none is false for any row: CHECK constraints, those
   * of its columns' domains, and a partition's bounds.
   */
  public List<String> checks(Name table) throws SQLException {
    return Collections.emptyList();
  }

  /** Whether the database may keep some of the table's rows from this login. */
  public boolean hidesRows(Name table) throws SQLException {
    return false;
  }

  /** Reads the CHECK constraints from the standard's {@code information_schema}. */
  public static TableConstraints standard(Connection connection) {
    return new TableConstraints() {
      @Override
      public List<String> checks(Name table) throws SQLException {
        return new Queries(connection)
            .list(
                "SELECT DISTINCT CHECK_CLAUSE FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS t"
                    + " NATURAL JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS c"
                    + " WHERE t.TABLE_SCHEMA = ? AND t.TABLE_NAME = ?",
                row -> row.getString(1),
                table.schema(),
                table.name());
      }
    };
  }
}
