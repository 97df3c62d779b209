package io.dxtransform.execute;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.dxtransform.catalog.Name;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.database.Queries;
import io.dxtransform.plan.DirtyRowScan;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs one connection's scans for the dirty rows that a step's SQL form drops. */
public final class DirtyRowScanner implements AutoCloseable {
  private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(5);
  private static final long WAIT_AT_CLOSE_MILLIS = 2000;

  /** When any connection last scanned each table for each log. */
  private static final Map<String, Long> LAST_SCANNED = new HashMap<>();

  private final Source source;
  private final RowAccounting accounting;
  private final String log;
  private final Map<Name, Long> notBefore = new HashMap<>();
  private final Deque<DirtyRowScan> waiting = new ArrayDeque<>();
  private @Nullable Thread thread;
  private @Nullable Statement running;
  private boolean closed;

  /** Connections share the work if {@code log}, which names the rules and dirty log, is equal. */
  public DirtyRowScanner(Source source, RowAccounting accounting, String log) {
    this.source = source;
    this.accounting = accounting;
    this.log = log;
  }

  /** Scans a statement's own rows before it runs, each set of them once. */
  void runNow(List<DirtyRowScan> scans, Request request) throws SQLException {
    Set<String> done = new HashSet<>();
    SourceStatementCache statements = request.statements();
    for (DirtyRowScan scan : scans) {
      if (!scan.keptCount.binds()
          && !done.add(statements.show(scan.keptCount, Collections.emptyList()))) {
        continue;
      }
      if (source.rules().limitsPercentage()) {
        ResultSet count = statements.query(scan.keptCount, 0, 0, false);
        request.execution().countKeptBySource(Queries.readAll(count, row -> row.getLong(1)).get(0));
      }
      if (scan.ofStatement != null) {
        logAll(
            scan,
            statements.query(scan.ofStatement, 0, source.database().streamingFetchSize(), false),
            request.execution());
      }
    }
  }

  private void logAll(DirtyRowScan scan, ResultSet dirty, Execution execution) throws SQLException {
    try (KeptRows rows =
        new SessionScan(scan.table, source.database().values()).open(dirty, execution)) {
      while (rows.next()) {
        execution.checkRunning();
      }
    }
  }

  /** Scans the whole table on another connection, unless that was done lately. */
  synchronized void runLater(DirtyRowScan scan) {
    Name table = scan.table.table().name();
    long now = System.nanoTime();
    Long next = notBefore.get(table);
    if (!source.rules().sweeps() || scan.ofStatement == null || (next != null && now - next < 0)) {
      return;
    }
    synchronized (LAST_SCANNED) {
      LAST_SCANNED.values().removeIf(last -> now - last >= INTERVAL_NANOS);
      Long last = LAST_SCANNED.putIfAbsent(key(table), now);
      notBefore.put(table, (last == null ? now : last) + INTERVAL_NANOS);
      if (last != null) {
        return;
      }
    }
    waiting.add(scan);
    if (thread == null) {
      thread =
          new ThreadFactoryBuilder()
              .setNameFormat("dxtransform-sweep")
              .setDaemon(true)
              .build()
              .newThread(this::scanWaitingTables);
      thread.start();
    }
  }

  private String key(Name table) {
    return org.apache.commons.codec.digest.DigestUtils.sha256Hex(
        source.driver().identity() + "\n" + log + "\n" + table);
  }

  private synchronized @Nullable DirtyRowScan nextScan(@Nullable Statement statement) {
    running = statement;
    DirtyRowScan next = closed ? null : waiting.poll();
    thread = next == null ? null : thread;
    return next;
  }

  private void scanWaitingTables() {
    try (Connection connection = source.driver().connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(source.database().streamingFetchSize());
      for (DirtyRowScan scan = nextScan(statement); scan != null; scan = nextScan(statement)) {
        logAll(scan, statement.executeQuery(scan.ofWholeTable), accounting.begin());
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

  /** Gives a running scan a moment to end, and then stops it. */
  @Override
  public void close() throws SQLException {
    Thread worker;
    synchronized (this) {
      worker = thread;
    }
    try {
      if (worker != null) {
        worker.join(WAIT_AT_CLOSE_MILLIS);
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
