package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** Watches the other sessions in a database, as its server lists them. */
public final class Sessions implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Connection connection;
  private final boolean postgres;

  public Sessions(Database db) throws SQLException {
    connection = db.connect();
    postgres = db.engine() == Engine.POSTGRES;
  }

  /** Waits for something that another thread or process is about to bring about. */
  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      assertThat(deadline - System.nanoTime()).as("patience left for %s", what).isPositive();
      Thread.sleep(20);
    }
  }

  public void awaitNone() throws Exception {
    await("all sessions to end", () -> ids().isEmpty());
  }

  /** Ends the sessions from the server's side. */
  public void kill() throws Exception {
    for (String id : ids()) {
      connection
          .createStatement()
          .execute(postgres ? "select pg_terminate_backend(" + id + ")" : "kill " + id);
    }
  }

  private List<String> ids() throws SQLException {
    return Rows.of(
        connection,
        postgres
            ? "select pid from pg_stat_activity where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()"
            : "select id from information_schema.processlist where db = database() and id <> connection_id()");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
