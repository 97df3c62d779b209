package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Settings;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB session. */
final class MysqlSettings implements Settings {
  private static final Pattern FOREIGN_MODE =
      Pattern.compile("\\b(ORACLE|MSSQL|EMPTY_STRING_IS_NULL|PAD_CHAR_TO_FULL_LENGTH)\\b");

  private final Queries queries;
  private @Nullable String mode;

  /** Connector/J quotes parameters for the mode that the session began in, whatever it is now. */
  private final @Nullable Boolean driverEscapes;

  MysqlSettings(Queries queries, boolean connectorJ) throws SQLException {
    this.queries = queries;
    this.driverEscapes = connectorJ ? backslashEscapes() : null;
  }

  @Override
  public void makeReadOnly() throws SQLException {
    queries.run("SET SESSION TRANSACTION READ ONLY");
  }

  @Override
  public void forget() {
    mode = null;
  }

  private String mode() throws SQLException {
    if (mode == null) {
      mode = queries.text("SELECT CONCAT(@@sql_mode, ';', @@character_set_client) LIMIT 1");
    }
    return mode;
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
}
