package io.dxtransform.dialect.mysql;

import io.dxtransform.database.Connections;
import io.dxtransform.database.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The side connection as the catalog uses it: with the session's role and none of its other
 * settings. A query on the session itself would change its FOUND_ROWS() and its warnings.
 */
final class SideSession implements Queries.Lender {
  /** Connector/J goes on quoting parameters for the mode that it connected in. */
  private static final String SETTINGS =
      "SET sql_mode = IF(@@sql_mode LIKE '%NO_BACKSLASH_ESCAPES%', 'NO_BACKSLASH_ESCAPES', ''),"
          + " sql_select_limit = 18446744073709551615, sql_big_selects = 1, lock_wait_timeout = 5,"
          + " character_set_results = utf8mb4";

  /** That schema has no stored routines, so only a built-in call can succeed in it. */
  private static final String NO_ROUTINES = "USE information_schema";

  private static final String PREPARE = "PREPARE dx_probe FROM @dx_probe";

  /** MariaDB's driver would log each error to the host's console, so the server catches it. */
  private static final String CATCHING =
      "BEGIN NOT ATOMIC DECLARE code INT DEFAULT 0; DECLARE state CHAR(5); DECLARE message TEXT;"
          + " DECLARE CONTINUE HANDLER FOR SQLEXCEPTION GET DIAGNOSTICS CONDITION 1"
          + " code = MYSQL_ERRNO, state = RETURNED_SQLSTATE, message = MESSAGE_TEXT; "
          + PREPARE
          + "; SELECT message, state, code; END";

  private static final int LOCK_WAIT_TIMEOUT = 1205;

  private final Connections connections;
  private final MysqlSettings settings;
  private final boolean mariaDb;

  SideSession(Connections connections, MysqlSettings settings) {
    this.connections = connections;
    this.settings = settings;
    this.mariaDb = settings.isMariaDb();
  }

  @Override
  public <T> T lend(Connections.Task<T> task) throws SQLException {
    List<String> setup = new ArrayList<>(Arrays.asList(SETTINGS, NO_ROUTINES));
    String role = settings.role();
    if (!role.isEmpty()) {
      setup.add("SET ROLE " + role);
    }
    return connections.onSide(setup, task);
  }

  /** The error that the server finds in a statement without running it, if any. */
  Optional<SQLException> errorIn(String sql) throws SQLException {
    SQLException error =
        lend(connection -> {
              new Queries(connection).run("SET @dx_probe = ?", sql);
              return prepare(connection);
            })
            .orElse(null);
    if (error != null && error.getErrorCode() == LOCK_WAIT_TIMEOUT) {
      throw error;
    }
    return Optional.ofNullable(error);
  }

  private Optional<SQLException> prepare(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(mariaDb ? CATCHING : PREPARE);
      if (!mariaDb) {
        return Optional.empty();
      }
      return Queries.readAll(
              statement.getResultSet(),
              row -> new SQLException(row.getString(1), row.getString(2), row.getInt(3)))
          .stream()
          .filter(error -> error.getErrorCode() != 0)
          .findFirst();
    } catch (SQLException e) {
      if (mariaDb || !connection.isValid(0)) {
        throw e;
      }
      return Optional.of(e);
    }
  }
}
