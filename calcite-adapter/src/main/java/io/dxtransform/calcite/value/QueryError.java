package io.dxtransform.calcite.value;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;

/** What a computation can run into, with the SQLState that a database gives it. */
public enum QueryError {
  MANY_ROWS("21000"),
  OUT_OF_RANGE("22003"),
  BAD_DATE("22007"),
  DIVISION_BY_ZERO("22012"),
  BAD_ARGUMENT("22023"),
  BAD_TEXT("22P02"),
  UNKNOWN_SCHEMA("3F000"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_TABLE("42P01");

  private final String state;

  QueryError(String state) {
    this.state = state;
  }

  public SQLException error(String message) {
    return new SQLException(message, state);
  }

  public static boolean isUnknownName(SQLException error) {
    return UNKNOWN_COLUMN.state.equals(error.getSQLState())
        || UNKNOWN_TABLE.state.equals(error.getSQLState());
  }

  /** The refusal of SQL that this route cannot answer exactly. */
  public static SQLException unsupported(String what) {
    return SqlState.refusal(
        what,
        "the Calcite route runs only what it is known to answer exactly",
        "Write the query with what docs/federation.md lists, or put that part in a view");
  }
}
