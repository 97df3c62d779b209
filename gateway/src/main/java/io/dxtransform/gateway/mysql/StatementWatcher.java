package io.dxtransform.gateway.mysql;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.session.Sessions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/**
 * Looks after statements whose threads wait for the source: it ends the session of a client that
 * has gone, and cancels a statement that is past its own time.
 */
final class StatementWatcher {
  private static final long TICK_MILLIS = 200;
  private static final long LOOK_NANOS = Duration.ofSeconds(1).toNanos();

  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final Executor actions;

  StatementWatcher() {
    ThreadFactory threads =
        new ThreadFactoryBuilder().setDaemon(true).setNameFormat("dxtransform-watch-%d").build();
    actions = Executors.newCachedThreadPool(threads);
    threads.newThread(this::watchAll).start();
  }

  private void watchAll() {
    while (true) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(TICK_MILLIS));
      watches.forEach(Watch::check);
    }
  }

  Watch watch(ClientConnection client, Sessions sessions, String user) {
    Watch watch = new Watch(client, sessions, user);
    watches.add(watch);
    return watch;
  }

  /** One session's statements. Its lock keeps a look or a cancel from reaching the next one. */
  final class Watch implements AutoCloseable {
    private final ClientConnection client;
    private final Sessions sessions;
    private final String user;

    /** Counts starts and ends, and so is odd while a statement runs. */
    private volatile long turn;

    private volatile long deadline;
    private volatile boolean hasDeadline;
    private volatile long lateTurn;

    // Only the watcher's thread uses these two.
    private long seenTurn;
    private long seenNanos;

    private Watch(ClientConnection client, Sessions sessions, String user) {
      this.client = client;
      this.sessions = sessions;
      this.user = user;
    }

    synchronized void begin() {
      hasDeadline = false;
      turn = turn + 1;
    }

    /** Gives the running statement a limit. The source keeps it too, but only for the final SQL. */
    void limit(long nanos) {
      deadline = System.nanoTime() + nanos;
      hasDeadline = true;
    }

    /** Whether the running statement was cancelled for that limit. */
    boolean timedOut() {
      return lateTurn == turn;
    }

    synchronized void end() {
      turn = turn + 1;
    }

    private void check() {
      long running = turn;
      long now = System.nanoTime();
      if (running % 2 == 0) {
        return;
      } else if (running != seenTurn) {
        seenTurn = running;
        seenNanos = now;
      } else if (now - seenNanos > LOOK_NANOS) {
        seenNanos = now;
        if (hasGone(running)) {
          actions.execute(() -> sessions.endOwn(user, client.id()));
        }
      }
      if (hasDeadline && now - deadline > 0 && lateTurn != running) {
        lateTurn = running;
        actions.execute(() -> cancel(running));
      }
    }

    /** The session's own thread does not read from the client while a statement runs. */
    private synchronized boolean hasGone(long running) {
      return turn == running && client.hasGone();
    }

    private synchronized void cancel(long running) {
      if (turn == running) {
        sessions.cancelOwn(user, client.id());
      }
    }

    @Override
    public void close() {
      watches.remove(this);
    }
  }
}
