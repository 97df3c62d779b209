package io.dxtransform.rewrite;

import io.dxtransform.chain.RowAccounting;
import io.dxtransform.dialect.Name;
import io.dxtransform.scan.Daemons;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs one connection's sweeps off the caller's clock, where no error limit waits for them. */
public final class DirtyRowScanner implements AutoCloseable {
  private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(5);
  private static final long GRACE_MILLIS = 2000;

  /** When any connection last swept each table for each log. */
  private static final Map<String, Long> SWEPT = new HashMap<>();

  private final Source source;
  private final RowAccounting ledger;
  private final String log;
  private final Map<Name, Long> notBefore = new HashMap<>();
  private final Deque<DirtyRowScan> waiting = new ArrayDeque<>();
  private @Nullable Thread thread;
  private @Nullable Statement running;
  private boolean closed;

  /** The log names the rules and the dirty log, whose connections share the work. */
  public DirtyRowScanner(Source source, RowAccounting ledger, String log) {
    this.source = source;
    this.ledger = ledger;
    this.log = log;
  }

  synchronized void request(DirtyRowScan sweep) {
    long now = System.nanoTime();
    Long next = notBefore.get(sweep.table());
    if (!source.rules().sweeps() || !sweep.findsRows() || (next != null && now - next < 0)) {
      return;
    }
    synchronized (SWEPT) {
      SWEPT.values().removeIf(last -> now - last >= INTERVAL_NANOS);
      Long last = SWEPT.putIfAbsent(key(sweep), now);
      notBefore.put(sweep.table(), (last == null ? now : last) + INTERVAL_NANOS);
      if (last != null) {
        return;
      }
    }
    waiting.add(sweep);
    if (thread == null) {
      thread = new Daemons("dxtransform-sweep").newThread(this::work);
      thread.start();
    }
  }

  private String key(DirtyRowScan sweep) {
    return org.apache.commons.codec.digest.DigestUtils.sha256Hex(
        source.driver().identity() + "\n" + log + "\n" + sweep.table());
  }

  private synchronized @Nullable DirtyRowScan take(@Nullable Statement statement) {
    running = statement;
    DirtyRowScan next = closed ? null : waiting.poll();
    thread = next == null ? null : thread;
    return next;
  }

  private void work() {
    try (Connection connection = source.driver().connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (DirtyRowScan sweep = take(statement); sweep != null; sweep = take(statement)) {
        sweep.run(statement, ledger.begin());
      }
    } catch (SQLException e) {
      synchronized (this) {
        waiting.clear();
        thread = null;
        Logger.getLogger("io.dxtransform")
            .log(
                closed ? Level.FINE : Level.WARNING,
                "A sweep for dirty rows failed: " + e.getMessage());
      }
    }
  }

  /** Gives a running sweep a moment to end, and then stops it. */
  @Override
  public void close() throws SQLException {
    Thread worker;
    synchronized (this) {
      worker = thread;
    }
    try {
      if (worker != null) {
        worker.join(GRACE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    synchronized (this) {
      closed = true;
      if (thread != null && running != null) {
        running.cancel();
      }
    }
  }
}
