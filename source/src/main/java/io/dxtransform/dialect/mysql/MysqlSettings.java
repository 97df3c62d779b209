package io.dxtransform.dialect.mysql;

import io.dxtransform.database.Connections;
import io.dxtransform.database.Queries;
import io.dxtransform.database.SessionState;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB session. */
final class MysqlSettings implements MysqlSession, SessionState {
  private static final Pattern FOREIGN_MODE =
      Pattern.compile("\\b(ORACLE|MSSQL|EMPTY_STRING_IS_NULL|PAD_CHAR_TO_FULL_LENGTH)\\b");

  /**
   * Queries about the last statement. They read the same in every SQL mode, and asking for the mode
   * first would change their answers.
   */
  private static final Pattern DIAGNOSTICS =
      Pattern.compile(
          "\\s*(show\\s+(count\\(\\*\\)\\s+)?(warnings|errors)|select\\s+(found_rows|row_count)\\(\\))[\\s;]*",
          Pattern.CASE_INSENSITIVE);

  private final Connections connections;
  private final Connection connection;
  private final Queries queries;
  private final boolean mariaDb;
  private final boolean connectorJ;
  private final Map<String, String> constants = new HashMap<>();
  private volatile @Nullable ResultSettings results;
  private long packet;
  private boolean limitsRows = true;
  private final String stateQuery;
  private final String firstMode;
  private @Nullable List<String> state;

  /** Connector/J quotes parameters for the mode that the session began in, whatever it is now. */
  private final @Nullable Boolean driverEscapes;

  MysqlSettings(Connections connections) throws SQLException {
    Connection connection = connections.session();
    this.connections = connections;
    DatabaseMetaData meta = connection.getMetaData();
    this.connection = connection;
    this.queries = new Queries(connection);
    this.mariaDb = meta.getDatabaseProductVersion().contains("MariaDB");
    this.connectorJ = !meta.getDriverName().contains("MariaDB");
    String role =
        mariaDb
            ? "COALESCE(CONCAT('`', REPLACE(CURRENT_ROLE(), '`', '``'), '`'), 'NONE')"
            : meta.getDatabaseMajorVersion() >= 8 ? "CURRENT_ROLE()" : "NULL";
    stateQuery =
        "SELECT CONCAT_WS(';', @@sql_mode, @@character_set_client, @@time_zone, @@lc_time_names),"
            // Bytes arrive whole in every character set.
            + " CAST(IFNULL(DATABASE(), '') AS BINARY), "
            + role
            + " LIMIT 1";
    this.firstMode = mode();
    this.driverEscapes = connectorJ ? backslashEscapes() : null;
  }

  @Override
  public boolean sharesLogin() {
    return connections.isRelayed();
  }

  @Override
  public void makeReadOnly() throws SQLException {
    queries.run("SET SESSION TRANSACTION READ ONLY");
  }

  @Override
  public void forget() {
    state = null;
    results = null;
    limitsRows = true;
  }

  /**
   * Reads sql_select_limit. One that is set is read each time, since Connector/J resets it to the
   * server's default after a maxRows.
   */
  long rowLimit() throws SQLException {
    if (!limitsRows) {
      return Long.MAX_VALUE;
    }
    BigInteger limit = new BigInteger(queries.text("SELECT @@sql_select_limit LIMIT 1"));
    limitsRows = limit.bitLength() < Long.SIZE;
    return limitsRows ? limit.longValue() : Long.MAX_VALUE;
  }

  private List<String> state() throws SQLException {
    if (state == null) {
      state =
          queries
              .list(
                  stateQuery,
                  row ->
                      Arrays.asList(
                          row.getString(1),
                          new String(row.getBytes(2), StandardCharsets.UTF_8),
                          Objects.toString(row.getString(3), "")))
              .get(0);
    }
    return state;
  }

  private String mode() throws SQLException {
    return state().get(0);
  }

  @Override
  public String currentSchema() throws SQLException {
    return state().get(1);
  }

  @Override
  public boolean readsAsAtConnect() throws SQLException {
    return mode().equals(firstMode);
  }

  /** The session's roles as SET ROLE takes them; empty if the server has no roles. */
  String role() throws SQLException {
    return state().get(2);
  }

  @Override
  public boolean backslashEscapes() throws SQLException {
    return !mode().contains("NO_BACKSLASH_ESCAPES");
  }

  @Override
  public boolean doubleQuotesMakeStrings() throws SQLException {
    return !mode().contains("ANSI_QUOTES");
  }

  /** A plain SET is always read, so that a session can leave such a mode again. */
  @Override
  public @Nullable String unreadable(String sql) throws SQLException {
    if (state == null && DIAGNOSTICS.matcher(sql).matches()) {
      return null;
    }
    Matcher foreign = FOREIGN_MODE.matcher(mode());
    String why = foreign.find() ? "sql_mode holds " + foreign.group() : null;
    if (driverEscapes != null && driverEscapes != backslashEscapes()) {
      why = "Connector/J does not follow a change of NO_BACKSLASH_ESCAPES, so set that in the URL";
    }
    if (why != null && !sql.matches("(?i)\\s*set\\s+[\\w@. ]+=\\s*('[\\w,]*'|default)\\s*")) {
      return why;
    }
    return mode().contains(";utf8") || sql.chars().allMatch(c -> c < 128)
        ? null
        : "the connection's character set is not UTF-8";
  }

  @Override
  public boolean isMariaDb() {
    return mariaDb;
  }

  @Override
  public boolean usesConnectorJ() {
    return connectorJ;
  }

  @Override
  public String valueOf(String expression) {
    return constants.computeIfAbsent(
        expression,
        key -> {
          try {
            return queries.text("SELECT " + key + " LIMIT 1");
          } catch (SQLException e) {
            return "";
          }
        });
  }

  ResultSettings results() throws SQLException {
    ResultSettings known = results;
    if (known == null) {
      known = ResultSettings.read(queries);
      results = known;
    }
    return known;
  }

  @Override
  public String resultCharset() throws SQLException {
    return results().charset;
  }

  @Override
  public long maxAllowedPacket() throws SQLException {
    if (packet == 0) {
      packet = Long.parseLong(queries.text("SELECT @@max_allowed_packet LIMIT 1"));
    }
    return packet;
  }

  @Override
  public String withoutEscapes(String sql) throws SQLException {
    return connection.nativeSQL(sql);
  }
}
