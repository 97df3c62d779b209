package io.dxtransform.calcite.plan;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** What a query on one source takes from that source's ways. Across sources, PostgreSQL's hold. */
public enum Habits {
  /** NULL is the largest value. */
  USUAL,
  /** NULL is the smallest value. */
  NULL_LOW,
  /** NULL is the smallest value, only ASCII letters have a case, and LIKE ignores it. */
  SQLITE;

  public static Habits of(DatabaseMetaData meta) throws SQLException {
    if (meta.getDatabaseProductName().equals("SQLite")) {
      return SQLITE;
    }
    return meta.nullsAreSortedLow() ? NULL_LOW : USUAL;
  }

  /** Our name for a function. */
  String function(String name) {
    if (this != SQLITE || !name.matches("UPPER|LOWER|LIKE")) {
      return name;
    }
    return name.equals("LIKE") ? "ASCII_ILIKE" : "ASCII_" + name;
  }

  String likeEscape() {
    return this == USUAL ? "\\" : "";
  }
}
