package io.dxtransform.database;

import io.dxtransform.dialect.SessionSettings;
import java.sql.SQLException;
import java.util.TimeZone;

/** A session's settings as read over JDBC, and kept until a statement may have changed them. */
public interface SessionState extends SessionSettings {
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

  /** Says that a statement may have changed the session. */
  default void forget() {}

  /** JDBC reads dates and times in the JVM's zone. */
  @Override
  default TimeZone zone() {
    return TimeZone.getDefault();
  }
}
