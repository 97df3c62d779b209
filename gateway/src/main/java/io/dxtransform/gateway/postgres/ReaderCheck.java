package io.dxtransform.gateway.postgres;

import io.dxtransform.error.SqlState;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Keeps a gateway from starting on a login that could read round the rules, or give itself that.
 */
final class ReaderCheck {
  /**
   * Members of the three built-in roles read and write the server's files. Before PostgreSQL 16,
   * CREATEROLE lets a role join them.
   */
  private static final String POWERFUL_ROLES =
      """
      SELECT session_user, r.rolname, pg_catalog.quote_ident(pg_catalog.current_database())
      FROM pg_catalog.pg_roles r
      WHERE pg_catalog.pg_has_role(session_user, r.oid, 'MEMBER')
        AND (r.rolsuper
          OR r.rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')
          OR (r.rolcreaterole AND pg_catalog.current_setting('server_version_num')::integer < 160000))
      ORDER BY r.rolname = session_user DESC, r.rolname
      """;

  private static final String ADVICE =
      """
      The login %s is a superuser or can become one%s. All sessions share it, so give the gateway a reader:
        CREATE ROLE reader LOGIN PASSWORD '...';
        GRANT CONNECT ON DATABASE %s TO reader;
        GRANT USAGE ON SCHEMA public TO reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader;\
      """;

  private ReaderCheck() {}

  static void run(Connection source) throws SQLException {
    try (Statement statement = source.createStatement();
        ResultSet roles = statement.executeQuery(POWERFUL_ROLES)) {
      if (roles.next()) {
        String login = roles.getString(1);
        String through =
            login.equals(roles.getString(2)) ? "" : ", as a member of " + roles.getString(2);
        throw SqlState.CANNOT_CONNECT.error(ADVICE.formatted(login, through, roles.getString(3)));
      }
    }
  }
}
