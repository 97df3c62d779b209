package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.StepInput;

/** Fetches values as bytes, which neither the session nor the driver converts. */
enum MysqlInput implements StepInput {
  /** Text in UTF-8, for a session whose results would lose characters. */
  TEXT {
    @Override
    public String select(String column) {
      return "CAST(CONVERT(" + column + " USING utf8mb4) AS BINARY)";
    }
  },

  /**
   * A TIMESTAMP in the server's global zone. UNIX_TIMESTAMP gives the stored instant, whereas the
   * session's clock may show one time for two. A zero date stays one, and does not parse.
   */
  TIMESTAMP {
    @Override
    public String select(String column) {
      String second = "UNIX_TIMESTAMP(" + column + ")";
      String clock = clockAt(second, "@@global.time_zone");
      return TEXT.select("IF(" + second + " > 0, " + clock + ", " + column + ")");
    }
  };

  /** SQL for the clock time in a zone at some epoch second. */
  static String clockAt(String second, String zone) {
    return "CONVERT_TZ(" + utcAt(second) + ", '+00:00', " + zone + ")";
  }

  static String utcAt(String second) {
    return "TIMESTAMP '1970-01-01 00:00:00' + INTERVAL (" + second + ") SECOND";
  }
}
