package io.dxtransform.dialect.mysql;

import io.dxtransform.database.Queries;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The settings that shape a session's results, as they were at one moment. */
final class ResultSettings {
  /** Bytes arrive whole in every character set. The time shows how the driver prints a fraction. */
  private static final String QUERY =
      "SELECT CAST(CONCAT_WS(';', IFNULL(@@character_set_results, 'none'),"
          + " @@session.time_zone = @@global.time_zone,"
          + " @@sql_mode LIKE '%PAD_CHAR_TO_FULL_LENGTH%') AS BINARY),"
          + " CAST('2000-01-01 00:00:00.012' AS DATETIME(3)) LIMIT 1";

  /** The character set of results, or "none" where each column keeps its own. */
  final String charset;

  final boolean padsChars;

  /** Some versions of MariaDB's driver print microseconds, whatever the scale: .012 as .12000. */
  final boolean printsMicros;

  private final Queries session;
  private final boolean inGlobalZone;
  private @Nullable UnaryOperator<LocalDateTime> fromGlobalZone;

  private ResultSettings(Queries session, ResultSet row) throws SQLException {
    this.session = session;
    String[] parts = new String(row.getBytes(1), StandardCharsets.US_ASCII).split(";", -1);
    charset = parts[0];
    inGlobalZone = parts[1].equals("1");
    padsChars = parts[2].equals("1");
    printsMicros = !isWide() && row.getString(2).endsWith(".12000");
  }

  static ResultSettings read(Queries session) throws SQLException {
    return session.list(QUERY, row -> new ResultSettings(session, row)).get(0);
  }

  /** Whether even digits take several bytes, which no driver expects. */
  boolean isWide() {
    return charset.startsWith("ucs2") || charset.startsWith("utf16") || charset.startsWith("utf32");
  }

  /** Moves a clock time from the server's zone to the session's. Null if they are the same. */
  synchronized @Nullable UnaryOperator<LocalDateTime> fromGlobalZone() throws SQLException {
    if (!inGlobalZone && fromGlobalZone == null) {
      ServerZone global = new ServerZone(session, "@@global.time_zone");
      ServerZone own = new ServerZone(session, "@@session.time_zone");
      fromGlobalZone = clock -> global.convert(clock, own);
    }
    return fromGlobalZone;
  }
}
