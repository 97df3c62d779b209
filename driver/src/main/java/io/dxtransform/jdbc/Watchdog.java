package io.dxtransform.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Request;
import java.sql.SQLException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Stops a statement when one call, to execute it or to move in its result, outlasts the timeout. It
 * samples, so that a move costs two writes and no clock.
 */
final class Watchdog implements Runnable {
  private static final long TICK_MILLIS = 100;
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("dxtransform-timeout").setDaemon(true).build();
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final Request request;
  private final int seconds;
  private final ScheduledFuture<?> ticks;

  /** Counts entries and exits, so it is odd during a call. */
  private final AtomicLong calls = new AtomicLong();

  private @Nullable Thread stopper;
  private long seen;
  private long ticksInCall;
  private volatile boolean fired;

  Watchdog(Request request, int seconds) {
    this.request = request;
    this.seconds = seconds;
    this.ticks = TIMER.scheduleAtFixedRate(this, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, THREADS);
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  /** Marks the start of a call, and then its end. */
  void toggle() {
    calls.lazySet(calls.get() + 1);
  }

  @Override
  public void run() {
    long now = calls.get();
    ticksInCall = now == seen && now % 2 == 1 ? ticksInCall + 1 : 0;
    seen = now;
    if (ticksInCall * TICK_MILLIS >= seconds * 1000L) {
      fired = true;
      ticksInCall = 0;
      // A cancel waits for the source, and one that hangs must not hold up the other timeouts.
      if (stopper == null || !stopper.isAlive()) {
        stopper = THREADS.newThread(this::stop);
        stopper.start();
      }
    }
  }

  private void stop() {
    try {
      request.stop(timedOut());
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "The source took no cancel", e);
    }
  }

  private SQLException timedOut() {
    return SqlState.TIMED_OUT.error("The statement ran past its timeout of " + seconds + " s.");
  }

  /** The source only knows that it was cancelled. */
  SQLException explain(SQLException failure) {
    return fired ? timedOut() : failure;
  }

  void close() {
    ticks.cancel(false);
  }
}
