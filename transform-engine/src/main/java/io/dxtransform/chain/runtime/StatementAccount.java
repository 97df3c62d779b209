package io.dxtransform.chain.runtime;

import io.dxtransform.chain.Execution;
import io.dxtransform.error.SqlState;
import io.dxtransform.step.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One statement's dirty rows, pace and order to stop. */
final class StatementAccount implements Execution {
  private static final double NANOS_PER_SECOND = 1e9;

  /** The longest sleep, and so the longest that a paced statement takes to notice a cancel. */
  private static final long NAP_NANOS = 20_000_000;

  /** The most that a client which paused may catch up by. */
  private static final long CREDIT_NANOS = 100_000_000;

  private final ConnectionAccount connection;
  private final Policy policy;
  private volatile @Nullable SQLException stopped;
  private long kept;
  private long dirty;
  private boolean pacing;
  private long rowsDue;
  private long bytesDue;

  StatementAccount(ConnectionAccount connection, Policy policy) {
    this.connection = connection;
    this.policy = policy;
  }

  ConnectionAccount connection() {
    return connection;
  }

  Policy policy() {
    return policy;
  }

  @Override
  public synchronized void stop(SQLException reason) {
    if (stopped == null) {
      stopped = reason;
    }
  }

  @Override
  public void checkRunning() throws SQLException {
    SQLException reason = stopped;
    if (reason != null) {
      throw reason;
    }
  }

  @Override
  public void countKeptBySource(long rows) {
    countKept(rows);
  }

  void countKept(long rows) {
    if (policy.limitsShare()) {
      synchronized (this) {
        kept += rows;
      }
    }
  }

  void reportDirty(StepFailure incident, Row row) throws SQLException {
    long count;
    synchronized (this) {
      count = ++dirty;
    }
    try {
      connection.log().write(incident.toJson(row));
    } catch (SQLException e) {
      stop(e);
    }
    if (policy.maxDirty >= 0 && count > policy.maxDirty) {
      stop(
          SqlState.STEP_FAILED.error(
              String.format(
                  "The statement met more dirty rows than the %s that errorLimit.record allows."
                      + " Last, %s.",
                  policy.maxDirty, incident.describe())));
    }
    checkRunning();
  }

  @Override
  public void pace(long bytes) throws SQLException {
    if (!policy.capsSpeed()) {
      return;
    }
    long due = charge(bytes);
    for (long wait = due - System.nanoTime(); wait > 0; wait = due - System.nanoTime()) {
      checkRunning();
      if (Thread.currentThread().isInterrupted()) {
        throw SqlState.CANCELLED.error("The thread was interrupted while it kept to \"speed\".");
      }
      LockSupport.parkNanos(Math.min(wait, NAP_NANOS));
    }
  }

  /** Returns the time until which the row is paid for. */
  private synchronized long charge(long bytes) {
    long now = System.nanoTime();
    if (!pacing) {
      pacing = true;
      rowsDue = now;
      bytesDue = now;
    }
    rowsDue = later(rowsDue, now - CREDIT_NANOS) + cost(1, policy.rowsPerSecond);
    bytesDue = later(bytesDue, now - CREDIT_NANOS) + cost(bytes, policy.bytesPerSecond);
    return later(rowsDue, bytesDue);
  }

  private static long later(long one, long other) {
    return one - other > 0 ? one : other;
  }

  private static long cost(long amount, long perSecond) {
    return perSecond > 0 ? (long) Math.ceil(amount * NANOS_PER_SECOND / perSecond) : 0;
  }

  @Override
  public void finish() throws SQLException {
    if (!policy.limitsShare()) {
      return;
    }
    synchronized (this) {
      BigDecimal allowed = policy.maxShare.multiply(BigDecimal.valueOf(dirty + kept));
      if (BigDecimal.valueOf(dirty).compareTo(allowed) > 0) {
        throw SqlState.STEP_FAILED.error(
            String.format(
                "%s of %s rows were dirty, more than the share of %s that errorLimit.percentage"
                    + " allows.",
                dirty, dirty + kept, policy.maxShare.toPlainString()));
      }
    }
  }

  @Override
  public @Nullable SQLWarning warning() {
    if (!policy.warns) {
      return null;
    }
    synchronized (this) {
      String rows = dirty == 1 ? "1 dirty row" : dirty + " dirty rows";
      return dirty == 0 ? null : new SQLWarning("The result lacks " + rows + ".", "01000");
    }
  }
}
