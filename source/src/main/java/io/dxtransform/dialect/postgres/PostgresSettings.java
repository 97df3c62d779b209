package io.dxtransform.dialect.postgres;

import com.google.common.collect.Ordering;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Queries;
import io.dxtransform.database.SessionState;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL session, which may be one of a transaction pooler's. */
final class PostgresSettings implements PostgresSession, SessionState {
  private static final String STATE =
      "SELECT pg_catalog.current_setting('search_path'), pg_catalog.current_setting('role'),"
          + " pg_catalog.current_setting('default_transaction_isolation'),"
          + " pg_catalog.current_setting('server_encoding'), pg_catalog.current_database(),"
          + " pg_catalog.pg_encoding_max_length(pg_catalog.pg_char_to_encoding("
          + "pg_catalog.current_setting('server_encoding')::pg_catalog.name)),"
          + " pg_catalog.pg_backend_pid(), pg_catalog.concat(pg_catalog.current_setting('TimeZone'),"
          + " pg_catalog.current_setting('DateStyle'), pg_catalog.current_setting('IntervalStyle'),"
          + " pg_catalog.current_setting('standard_conforming_strings')),"
          + " pg_catalog.current_setting('array_nulls'), pg_catalog.current_setting('default_transaction_read_only'), pg_catalog.current_setting('standard_conforming_strings')";

  private final Connections connections;
  private final Connection connection;
  private final Queries queries;
  private final State first;
  private final boolean pooled;
  private final Map<String, Boolean> alphabetic = new HashMap<>();
  private @Nullable State state;
  private @Nullable Boolean backslashEscapes;
  private boolean readOnly;

  PostgresSettings(Connections connections) throws SQLException {
    this.connections = connections;
    this.connection = connections.session();
    this.queries = new Queries(connection);
    first = state();
    pooled = first.process != announcedProcess(connection);
  }

  /** The process ID announced at connect. A pooler has no single process, and makes one up. */
  private static int announcedProcess(Connection connection) {
    try {
      return (Integer) connection.getClass().getMethod("getBackendPID").invoke(connection);
    } catch (ReflectiveOperationException e) {
      // Under another driver's wrapper we cannot tell, and behave as behind a pooler.
      return -1;
    }
  }

  @Override
  public boolean sharesLogin() {
    return connections.isRelayed();
  }

  @Override
  public boolean isPooled() {
    return pooled;
  }

  @Override
  public void makeReadOnly() throws SQLException {
    readOnly = true;
    if (!pooled && !first.readOnly) {
      queries.run("SET default_transaction_read_only = on");
    }
  }

  @Override
  public String readOnlyPrefix() {
    return readOnly && pooled
        ? "SELECT pg_catalog.set_config('transaction_read_only', 'on', true);"
        : "";
  }

  @Override
  public String currentSchema() throws SQLException {
    return String.valueOf(connection.getSchema());
  }

  @Override
  public void forget() {
    backslashEscapes = null;
    state = null;
  }

  /** SHOW takes no snapshot, so a SET TRANSACTION may still follow it. */
  @Override
  public boolean backslashEscapes() throws SQLException {
    if (backslashEscapes == null) {
      backslashEscapes =
          state != null
              ? state.backslashEscapes
              : queries.text("SHOW standard_conforming_strings").equals("off");
    }
    return backslashEscapes;
  }

  @Override
  public boolean readsAsAtConnect() throws SQLException {
    return state().styles.equals(first.styles);
  }

  @Override
  public String encoding() {
    return first.encoding;
  }

  @Override
  public int longestCharacter() {
    return first.longestCharacter;
  }

  /** SHOW ALL leaves custom names out. Unlike a query, it does not fix a transaction's snapshot. */
  @Override
  public List<String> settingNames() throws SQLException {
    return queries.list("SHOW ALL", row -> row.getString(1));
  }

  /**
   * Has the server sort all texts of one or two letters and digits. That shows each contraction and
   * numeric order, whichever library the collation comes from.
   */
  @Override
  public boolean isAlphabetic(@Nullable String collation) throws SQLException {
    String clause = collation == null ? "" : " COLLATE " + collation;
    if (!alphabetic.containsKey(clause)) {
      String letters =
          "pg_catalog.regexp_split_to_table('0123456789abcdefghijklmnopqrstuvwxyz', '')";
      List<String> sorted =
          queries.list(
              String.format(
                  "SELECT pg_catalog.concat(a, b)%s FROM %s a, (SELECT %<s UNION ALL SELECT '') b (b)"
                      + " ORDER BY 1",
                  clause, letters),
              row -> row.getString(1));
      alphabetic.put(clause, Ordering.natural().isOrdered(sorted));
    }
    return Boolean.TRUE.equals(alphabetic.get(clause));
  }

  State state() throws SQLException {
    if (state == null) {
      state = queries.list(STATE, State::new).get(0);
    }
    return state;
  }

  /** The state at the connect, for the parts that cannot change. */
  State database() {
    return first;
  }

  /** What the server said of the session. */
  static final class State {
    final String searchPath;
    final String role;
    final String isolation;
    final String encoding;
    final String databaseName;
    final int longestCharacter;
    final int process;
    final String styles;
    final boolean arrayNulls;
    final boolean readOnly;
    final boolean backslashEscapes;

    State(ResultSet row) throws SQLException {
      searchPath = row.getString(1);
      role = row.getString(2);
      isolation = row.getString(3);
      encoding = row.getString(4);
      databaseName = row.getString(5);
      longestCharacter = row.getInt(6);
      process = row.getInt(7);
      styles = row.getString(8);
      arrayNulls = row.getString(9).equals("on");
      readOnly = row.getString(10).equals("on");
      backslashEscapes = row.getString(11).equals("off");
    }
  }
}
