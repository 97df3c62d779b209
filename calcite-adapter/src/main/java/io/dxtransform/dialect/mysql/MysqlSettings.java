package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Settings;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB session. */
final class MysqlSettings implements Settings {
  private static final Pattern FOREIGN_MODE =
      Pattern.compile("\\b(ORACLE|MSSQL|EMPTY_STRING_IS_NULL|PAD_CHAR_TO_FULL_LENGTH)\\b");
  private static final Pattern OTHER_SESSIONS =
      Pattern.compile("processlist|engine|binlog|relaylog|explain|analyze|profiles?|slave|replica");
  private static final Pattern SERVER_WIDE =
      Pattern.compile("(@@)?(global|persist|persist_only)(\\..*)?|password|statement");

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

  @Override
  public @Nullable String forbids(List<String> words) {
    if (words.get(0).equals("show")) {
      boolean others =
          words.subList(1, Math.min(3, words.size())).stream()
              .anyMatch(word -> OTHER_SESSIONS.matcher(word).matches());
      return others && !words.contains("from")
          ? "it shows other sessions' statements or data"
          : null;
    }
    if (!words.get(0).matches("set|use")) {
      return "it is not about this session alone";
    }
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i);
      boolean target = i == 1 || words.get(i - 1).equals(",");
      String value = String.join("", words.subList(i + 1, Math.min(i + 4, words.size())));
      if (words.get(0).equals("set") && target && SERVER_WIDE.matcher(word).matches()) {
        return "it is not about this session alone";
      } else if (word.matches(".*(tx|transaction)_read_only")
          && !value.matches("=(1|on|true)(,.*)?")) {
        return LIFTS_READ_ONLY;
      } else if (word.matches(
              ".*character_set_(client|connection|results)|.*collation_connection|names|charset|character")
          && !value.matches("(=|set)?(utf8\\w*|null)(,.*|collate.*)?")) {
        return CHANGES_LEXING;
      } else if (word.matches(".*(sql_select_limit|system_versioning_asof)")) {
        return "it would cut short or shift the driver's own reads";
      }
    }
    return null;
  }
}
