package io.dxtransform.source;

import io.dxtransform.error.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Stops what a connection is doing now. */
public final class Cancels {
  private Cancels() {}

  /**
   * pgjdbc's statement sends one cancel for each execution, which is lost if it overtakes the
   * query, and none while it waits for more rows. Its connection sends one every time.
   */
  public static void send(Connection connection, @Nullable Statement running) throws SQLException {
    if (connection.getClass().getName().startsWith("org.postgresql.")) {
      try {
        connection.getClass().getMethod("cancelQuery").invoke(connection);
      } catch (ReflectiveOperationException e) {
        throw SqlState.WRONG_STATE.error("The source took no cancel.", e);
      }
    } else if (running != null) {
      running.cancel();
    }
  }
}
