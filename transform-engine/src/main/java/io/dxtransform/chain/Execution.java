package io.dxtransform.chain;

import io.dxtransform.error.SqlState;
import io.dxtransform.step.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What the runs of one statement share: the error limit, the speed cap and cancellation. */
public final class Execution {
  private static final double NANOS_PER_SECOND = 1e9;

  /** The longest sleep, and so the longest that a paced statement takes to notice a cancel. */
  private static final long MAX_SLEEP_NANOS = 20_000_000;

  /** After a pause, a client may go faster than the cap for this long. */
  private static final long CATCH_UP_NANOS = 100_000_000;

  final RowAccounting connection;
  final RunSettings settings;
  private volatile @Nullable SQLException stopped;
  private long kept;
  private long dirty;
  private boolean pacing;
  private long rowsDue;
  private long bytesDue;

  Execution(RowAccounting connection, RunSettings settings) {
    this.connection = connection;
    this.settings = settings;
  }

  @Nullable SQLException stopReason() {
    return stopped;
  }

  /** Makes every run fail with this error, also in the middle of a script. Any thread may call. */
  public synchronized void stop(SQLException reason) {
    if (stopped == null) {
      stopped = reason;
    }
  }

  /** Throws the reason if the statement was stopped. */
  public void checkRunning() throws SQLException {
    SQLException reason = stopped;
    if (reason != null) {
      throw reason;
    }
  }

  /** Counts kept rows for {@code errorLimit.percentage}. A run adds its own by itself. */
  public void countKeptBySource(long rows) {
    if (settings.limitsShare()) {
      synchronized (this) {
        kept += rows;
      }
    }
  }

  void reportDirty(StepFailure stepFailure, Row row) throws SQLException {
    if (connection.trialFailures != null) {
      connection.trialFailures.putIfAbsent(stepFailure.position(), stepFailure.cause());
      return;
    }
    long count;
    synchronized (this) {
      count = ++dirty;
    }
    try {
      connection.log.write(stepFailure.toJson(row));
    } catch (SQLException e) {
      stop(e);
    }
    if (settings.maxDirty >= 0 && count > settings.maxDirty) {
      stop(
          SqlState.STEP_FAILED.error(
              String.format(
                  "The statement met more dirty rows than the %s that errorLimit.record allows."
                      + " Last, %s.",
                  settings.maxDirty, stepFailure.describe())));
    }
    checkRunning();
  }

  /** Waits as long as the speed cap asks after one more row of this size went to the client. */
  public void pace(long bytes) throws SQLException {
    if (!settings.capsSpeed()) {
      return;
    }
    long due = charge(bytes);
    for (long wait = due - System.nanoTime(); wait > 0; wait = due - System.nanoTime()) {
      checkRunning();
      if (Thread.currentThread().isInterrupted()) {
        throw SqlState.CANCELLED.error("The thread was interrupted while it kept to \"speed\".");
      }
      LockSupport.parkNanos(Math.min(wait, MAX_SLEEP_NANOS));
    }
  }

  /** Returns the time at which the speed cap lets the next row go. */
  private synchronized long charge(long bytes) {
    long now = System.nanoTime();
    if (!pacing) {
      pacing = true;
      rowsDue = now;
      bytesDue = now;
    }
    rowsDue = later(rowsDue, now - CATCH_UP_NANOS) + cost(1, settings.rowsPerSecond);
    bytesDue = later(bytesDue, now - CATCH_UP_NANOS) + cost(bytes, settings.bytesPerSecond);
    return later(rowsDue, bytesDue);
  }

  private static long later(long one, long other) {
    return one - other > 0 ? one : other;
  }

  private static long cost(long amount, long perSecond) {
    return perSecond > 0 ? (long) Math.ceil(amount * NANOS_PER_SECOND / perSecond) : 0;
  }

  /** Applies the limit's percentage at the end of the result, after the runs have closed. */
  public void finish() throws SQLException {
    if (!settings.limitsShare()) {
      return;
    }
    synchronized (this) {
      BigDecimal allowed = settings.maxShare.multiply(BigDecimal.valueOf(dirty + kept));
      if (BigDecimal.valueOf(dirty).compareTo(allowed) > 0) {
        throw SqlState.STEP_FAILED.error(
            String.format(
                "%s of %s rows were dirty, more than the share of %s that errorLimit.percentage"
                    + " allows.",
                dirty, dirty + kept, settings.maxShare.toPlainString()));
      }
    }
  }

  /** The one warning about lost dirty rows, if the rules ask for it and any were lost. */
  public @Nullable SQLWarning warning() {
    if (!settings.warns) {
      return null;
    }
    synchronized (this) {
      String rows = dirty == 1 ? "1 dirty row" : dirty + " dirty rows";
      return dirty == 0 ? null : new SQLWarning("The result lacks " + rows + ".", "01000");
    }
  }
}
