package io.dxtransform.dialect;

import java.sql.SQLException;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The settings of a source's session, as far as the meaning of SQL depends on them. */
public interface SessionSettings {

  /** The schema in which the session finds a routine whose name has none. */
  String currentSchema() throws SQLException;

  /**
   * Whether the zone, styles and modes that decide what SQL text means are those of the connect.
   */
  default boolean readsAsAtConnect() throws SQLException {
    return true;
  }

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

  /** Whether the user is one of several who share a gateway's login to the source. */
  default boolean sharesLogin() {
    return false;
  }

  /** Whether all text is compared by a collation that no column names. */
  default boolean hasDatabaseCollation() throws SQLException {
    return false;
  }

  /** The zone in which steps see dates and times. */
  TimeZone zone();
}
