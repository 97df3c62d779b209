package io.dxtransform.itests.allowlists;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** What became of a statement. */
enum Outcome {
  RAN,
  REFUSED,
  NO_SUCH_FUNCTION,
  SYNTAX_ERROR,
  /** Any other error, such as a wrong number of arguments. */
  FAILED;

  static Outcome of(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return RAN;
    } catch (SQLException e) {
      if ("42501".equals(e.getSQLState()) && e.getMessage().contains("refused")) {
        return REFUSED;
      }
      // MySQL's codes, then H2's. PostgreSQL has none.
      return switch (e.getErrorCode()) {
        case 1305, 1630, 90022 -> NO_SUCH_FUNCTION;
        case 1064, 42000, 42001 -> SYNTAX_ERROR;
        default -> FAILED;
      };
    }
  }
}
