package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Functions;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** Whose rules a query follows: those of its one source, or PostgreSQL's across several. */
public enum SqlSemantics {
  /** NULL is the largest value. */
  USUAL,
  /** NULL is the smallest value. */
  NULL_LOW,
  /** NULL is the smallest value, and some functions and casts are its own. */
  SQLITE;

  public static SqlSemantics of(DatabaseMetaData meta) throws SQLException {
    if (meta.getDatabaseProductName().equals("SQLite")) {
      return SQLITE;
    }
    return meta.nullsAreSortedLow() ? NULL_LOW : USUAL;
  }

  /** The name by which a query may qualify a table that JDBC lists under no schema. */
  public String mainSchema() {
    return this == SQLITE ? "main" : "";
  }

  /** Our name for a function. */
  String function(String name) {
    return this == SQLITE && Functions.has(Functions.SQLITE + name)
        ? Functions.SQLITE + name
        : name;
  }

  String likeEscape() {
    return this == USUAL ? "\\" : "";
  }
}
