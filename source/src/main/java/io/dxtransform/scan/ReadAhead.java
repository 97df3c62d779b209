package io.dxtransform.scan;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.dxtransform.error.SqlState;
import io.dxtransform.source.Cancels;
import io.dxtransform.source.Source;
import io.dxtransform.source.Transactions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A cursor whose next batch another thread fetches while the chain and the client work on this one.
 * With the real driver's own cursor, the server waits for all that time.
 */
public final class ReadAhead implements KeptRows.Batches {
  private static final ExecutorService THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder()
              .setNameFormat("dxtransform-read-ahead")
              .setDaemon(true)
              .build());

  /** The cursor holds raw rows, so no client may be able to name it. */
  private final String name = "dxtransform_" + UUID.randomUUID().toString().replace("-", "");

  private final Connection connection;
  private final Transactions.Mark transaction;
  private final int firstSize;
  private final int laterSize;

  /** Two are used in turn, since running a statement again closes its last result. */
  private final Statement[] statements = new Statement[2];

  private @Nullable CompletableFuture<ResultSet> pending;
  private long batches;
  private volatile boolean exhausted;
  private volatile @Nullable Statement running;
  private boolean closed;

  /** Runs a query after the words that make it a cursor. */
  public interface Declaration {
    void run(String prefix) throws SQLException;
  }

  /** The source has cursors, and is in a transaction. The first two batches have the first size. */
  public ReadAhead(Source source, Declaration query, int firstSize, int laterSize)
      throws SQLException {
    this.connection = source.connection();
    this.firstSize = firstSize;
    this.laterSize = laterSize;
    transaction = source.transactions().mark();
    query.run("DECLARE " + name + " NO SCROLL CURSOR FOR ");
    for (int i = 0; i < statements.length; i++) {
      statements[i] =
          connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    }
  }

  /** Cancels a FETCH that is under way. Between two, the connection may be serving others. */
  public synchronized void interrupt() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      Cancels.send(connection, statement);
    }
  }

  public boolean isExhausted() {
    return exhausted;
  }

  @Override
  public @Nullable ResultSet next() throws SQLException {
    ResultSet batch = pending != null ? await(pending) : exhausted ? null : fetch();
    pending = null;
    // A client that wants only the first rows must not wait at close for more to be found.
    if (!exhausted && batches > 1) {
      CompletableFuture<ResultSet> next = new CompletableFuture<>();
      pending = next;
      THREADS.execute(() -> fetchInto(next));
    }
    return batch;
  }

  private void fetchInto(CompletableFuture<ResultSet> next) {
    try {
      next.complete(fetch());
    } catch (SQLException | RuntimeException | Error e) {
      next.completeExceptionally(e);
    }
  }

  private ResultSet fetch() throws SQLException {
    int size = batches < 2 ? firstSize : laterSize;
    Statement statement = statements[(int) (batches++ % statements.length)];
    ResultSet batch = transaction.run(() -> fetchWith(statement, size));
    exhausted = !batch.last() || batch.getRow() < size;
    batch.beforeFirst();
    return batch;
  }

  private ResultSet fetchWith(Statement statement, int size) throws SQLException {
    running = statement;
    try {
      return statement.executeQuery("FETCH " + size + " FROM " + name);
    } finally {
      // A cancel that is on its way must arrive before the next statement starts.
      synchronized (this) {
        running = null;
      }
    }
  }

  private static ResultSet await(CompletableFuture<ResultSet> batch) throws SQLException {
    try {
      return batch.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SQLException
          ? (SQLException) e.getCause()
          : SqlState.WRONG_STATE.error("The next rows could not be fetched.", e.getCause());
    }
  }

  @Override
  public void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    try (Statement first = statements[0];
        Statement second = statements[1]) {
      if (pending != null) {
        await(pending);
      }
      // Closing a cursor that a rollback has taken would fail the client's transaction.
      if (transaction.holds()) {
        transaction.run(() -> first.execute("CLOSE " + name));
      }
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform")
          .log(Level.FINE, "A cursor stays until its transaction ends", e);
    }
  }
}
