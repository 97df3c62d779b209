package io.dxtransform.dialect;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The state of a source's session, as far as the promise depends on it. */
public interface Settings {
  /** Makes the source itself reject writes, where it can. */
  void makeReadOnly() throws SQLException;

  /** Whether other clients' transactions may run in the same server session. */
  default boolean isPooled() {
    return false;
  }

  /** SQL to send ahead of a query, with its semicolon, where the session cannot be read-only. */
  default String readOnlyPrefix() {
    return "";
  }

  /** The schema in which the session finds a routine whose name has none. */
  String currentSchema() throws SQLException;

  /**
   * Whether the zone, styles and modes that decide what SQL text means are those of the connect.
   */
  default boolean readsAsAtConnect() throws SQLException {
    return true;
  }

  /** Says that a statement may have changed the session. */
  default void forget() {}

  /** Whether a backslash escapes the next character of a plain string. */
  default boolean backslashEscapes() throws SQLException {
    return false;
  }

  /** Whether double quotes make a string and not a name. */
  default boolean doubleQuotesMakeStrings() throws SQLException {
    return false;
  }

  /** Why text cannot be read as the source would in the session's present mode, or null. */
  default @Nullable String unreadable(String sql) throws SQLException {
    return null;
  }
}
