package io.dxtransform.database;

import io.dxtransform.catalog.Versioned;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The real connections that a dialect may use. */
public interface Connections {
  /** Work on a connection. */
  interface Task<T> {
    T run(Connection connection) throws SQLException;
  }

  /** The connection on which the user's statements run. */
  Connection session();

  /** Whether the session's next statement belongs to a transaction of the user's. */
  boolean inTransaction() throws SQLException;

  /** Whether a gateway uses the session's connection too, so that it may be busy with a result. */
  boolean isRelayed();

  /**
   * Where the sessions of this login keep answers of the catalog for each other. It may drop any.
   */
  Map<Object, Versioned<?>> sharedAnswers() throws SQLException;

  /**
   * Runs work on another connection of the same login, in autocommit mode. The work may run twice.
   *
   * @param setup statements that the connection must have run; the last caller's are not repeated
   */
  <T> T onSide(List<String> setup, Task<T> task) throws SQLException;
}
