package io.dxtransform.error;

import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import org.jspecify.annotations.Nullable;

/** The SQLStates of our own errors. A source's errors keep the source's. */
public enum SqlState {
  /** A statement or call that could show a raw value or a hidden row. */
  REFUSED("42501"),
  /** Input past a stated limit. */
  LIMIT_EXCEEDED("54000"),
  /** A bad URL, rules file or plugin, or a missing driver. */
  CANNOT_CONNECT("08001"),
  CONNECTION_CLOSED("08003"),
  /** The error limit tripped, or a step failed the statement. */
  STEP_FAILED("22000"),
  /** A getter asked for a type that the value cannot take. */
  BAD_CONVERSION("22018"),
  /** The dirty log cannot be written. */
  LOG_FAILED("58030"),
  CANCELLED("57014"),
  TIMED_OUT("57014"),
  /** An index, label or argument that names nothing. */
  BAD_ARGUMENT("22023"),
  /** A call on a closed object, or on a result that is on no row. */
  WRONG_STATE("55000"),
  // What a computation of ours can run into, with the state that a database gives it.
  MANY_ROWS("21000"),
  OUT_OF_RANGE("22003"),
  BAD_DATE("22007"),
  DIVISION_BY_ZERO("22012"),
  BAD_TEXT("22P02"),
  UNKNOWN_SCHEMA("3F000"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_TABLE("42P01"),

  /** A JDBC feature that we lack. It is not 0A000, on which pools evict the connection. */
  UNSUPPORTED("HYC00");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  /** A refusal, which always says what was refused, why, and what to do. */
  public static SQLException refusal(String what, String why, String remedy) {
    return REFUSED.error("dxtransform refused " + what + ": " + why + ". " + remedy + ".");
  }

  /** A source's error about data without its message, for SQL that computes on raw values. */
  public static SQLException withheld(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    boolean ours = error.getClass() == SQLException.class && error.getErrorCode() == 0;
    return ours || state.matches("(08|0A|25|40|42|53|54|55|57)...|70100")
        ? error
        : new SQLException(
            "The source failed on a value. dxtransform withholds its message, since a dx_where or a virtual column may have quoted a raw row.",
            error.getSQLState(),
            error.getErrorCode());
  }

  /** The refusal of SQL that the Calcite route cannot answer exactly. */
  public static SQLException refusalByCalcite(String what) {
    return refusal(
        what,
        "the Calcite route runs only what it is known to answer exactly",
        "Write the query with what docs/federation.md lists, or put that part in a view");
  }

  public static boolean isUnknownName(SQLException error) {
    return UNKNOWN_COLUMN.isStateOf(error) || UNKNOWN_TABLE.isStateOf(error);
  }

  public boolean isStateOf(SQLException error) {
    return code.equals(error.getSQLState());
  }

  public String code() {
    return code;
  }

  public SQLException error(String message) {
    return error(message, null);
  }

  /** The cause must hold no raw value, since clients print it. */
  public SQLException error(String message, @Nullable Throwable cause) {
    switch (this) {
      case TIMED_OUT:
        return new SQLTimeoutException(message, code, cause);
      case UNSUPPORTED:
        return new SQLFeatureNotSupportedException(message, code, cause);
      default:
        return new SQLException(message, code, cause);
    }
  }
}
