package io.dxtransform.gateway.mysql;

import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a gateway from starting on a login that could read round the rules, or give itself that.
 */
final class PrivilegeCheck {
  /** Those who may write to the schema mysql can give themselves any right. */
  private static final Pattern POWERFUL =
      Pattern.compile(
          "GRANT [^`]*?\\b(ALL PRIVILEGES|SUPER|FILE|CREATE USER|SYSTEM_VARIABLES_ADMIN|ROLE_ADMIN"
              + "|INSERT|UPDATE)\\b[^`]* ON \\*\\.\\* TO .*"
              + "|GRANT [^`]*?\\b(ALL PRIVILEGES|INSERT|UPDATE)\\b.* ON [`\"]mysql[`\"]\\..*",
          Pattern.DOTALL);

  private static final String ADVICE =
      """
      The login %s is a superuser or can become one, through %s. All sessions share it, so give the gateway a reader:
        CREATE USER reader IDENTIFIED BY '...';
        GRANT SELECT, SHOW VIEW ON %s.* TO reader;\
      """;

  private PrivilegeCheck() {}

  /** SHOW GRANTS includes those of the roles that are active, which no session can change. */
  static void run(Connection source, String database) throws SQLException {
    Queries queries = new Queries(source);
    for (String grant : queries.list("SHOW GRANTS", row -> row.getString(1))) {
      Matcher right = POWERFUL.matcher(grant);
      if (right.matches()) {
        throw SqlState.CANNOT_CONNECT.error(
            ADVICE.formatted(
                queries.text("SELECT CURRENT_USER() LIMIT 1"),
                right.group(1) != null ? right.group(1) + " on *.*" : right.group(2) + " on mysql",
                database.isEmpty() ? "shop" : "`" + database + "`"));
      }
    }
  }
}
