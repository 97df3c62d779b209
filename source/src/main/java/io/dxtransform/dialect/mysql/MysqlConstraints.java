package io.dxtransform.dialect.mysql;

import io.dxtransform.catalog.Name;
import io.dxtransform.database.Queries;
import io.dxtransform.database.TableConstraints;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** Reads a table's CHECK constraints. A load puts each row in whichever partition takes it. */
final class MysqlConstraints extends TableConstraints {
  /** ER_UNKNOWN_TABLE, from a release that has no CHECK constraints. */
  private static final int UNKNOWN_TABLE = 1109;

  private final Connection connection;
  private final boolean mariaDb;

  MysqlConstraints(Connection connection, boolean mariaDb) {
    this.connection = connection;
    this.mariaDb = mariaDb;
  }

  @Override
  public List<String> checks(Name table) throws SQLException {
    try {
      if (mariaDb) {
        // Its TABLE_CONSTRAINTS shows nothing to a login that has only SELECT.
        return new Queries(connection)
            .list(
                "SELECT CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ?",
                row -> row.getString(1),
                table.schema(),
                table.name());
      }
      // MySQL lists a clause as if it stood inside a string.
      List<String> checks = standard(connection).checks(table);
      checks.replaceAll(clause -> clause.replaceAll("\\\\([\\\\'])", "$1"));
      return checks;
    } catch (SQLException e) {
      if (e.getErrorCode() == UNKNOWN_TABLE) {
        return Collections.emptyList();
      }
      throw e;
    }
  }
}
