package io.dxtransform.gateway.session;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.error.SqlAction;
import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A logged-in client, and its connection to the source under that user's rules.
 *
 * <p>The protocol brackets all work for the client with {@link #beginStatement} and {@link
 * #endStatement}. They cost a clock reading and an uncontended lock each: other threads watch the
 * times, and take the lock only to cancel or to end the session.
 */
public final class GatewaySession implements AutoCloseable {
  /** How long a session has to stop by itself, after a cancel or the end of its input. */
  private static final long GRACE_NANOS = Duration.ofSeconds(5).toNanos();

  private static final SecureRandom RANDOM = new SecureRandom();

  private final Sessions sessions;
  private final Login login;
  private final ClientConnection client;
  private final SourceSession sourceSession;
  private final @Nullable AuditLog auditLog;
  private final int secretKey = RANDOM.nextInt();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicBoolean aborted = new AtomicBoolean();
  private RulesVersion rulesVersion;
  private volatile SqlAction cancelAction = () -> {};

  /** Statements that have begun and not ended. A pipeline has several. */
  private final AtomicInteger running = new AtomicInteger();

  /** When the oldest running statement got its turn, or else when the last one ended. */
  private volatile long sinceNanos = System.nanoTime();

  private volatile boolean timedOut;
  private volatile @Nullable SQLException endReason;
  private volatile long endedNanos;

  GatewaySession(
      Sessions sessions,
      Login login,
      ClientConnection client,
      RulesVersion rulesVersion,
      SourceSession sourceSession,
      @Nullable AuditLog auditLog) {
    this.sessions = sessions;
    this.login = login;
    this.client = client;
    this.rulesVersion = rulesVersion;
    this.sourceSession = sourceSession;
    this.auditLog = auditLog;
  }

  public SourceSession sourceSession() {
    return sourceSession;
  }

  public Source source() {
    return sourceSession.source();
  }

  /** Null if the rules keep none. The protocol writes each statement's record. */
  public @Nullable AuditLog auditLog() {
    return auditLog;
  }

  public String user() {
    return login.user();
  }

  /** What the client gets in place of the source's process or connection ID. */
  public int id() {
    return client.id();
  }

  /** What the client gets in place of the source's cancel key. */
  public int secretKey() {
    return secretKey;
  }

  /**
   * Gives the action that stops the source's running statement. Another thread calls it, only while
   * a statement runs, and {@link #endStatement} waits for it, so it cannot hit the next one.
   */
  public void onCancel(SqlAction action) {
    cancelAction = action;
  }

  /**
   * Starts a statement, or a further fetch from an open one. Calls may overlap, as in a pipeline.
   *
   * @throws SQLException 57P01 if the session may run no more. The protocol sends that as a fatal
   *     error and closes, with no call of {@link #endStatement}.
   */
  public void beginStatement() throws SQLException {
    String change = changeSinceLogin();
    synchronized (this) {
      if (change != null) {
        setEndReason(new SQLException(change, "57P01"));
      } else if (sessions.isStopping() && running.get() == 0) {
        setEndReason(Sessions.stopping());
      }
      SQLException reason = endReason;
      if (reason != null) {
        throw reason;
      }
      if (running.get() == 0) {
        restartClock(System.nanoTime());
      }
      running.incrementAndGet();
    }
  }

  private @Nullable String changeSinceLogin() {
    if (!login.isStillValid()) {
      return "The session has ended, because its user was removed or has a new password.";
    }
    RulesVersion now = sessions.rules.current();
    if (now != rulesVersion) {
      if (!givesSameRules(now)) {
        return "The session has ended, because its rules have changed. Connect again.";
      }
      rulesVersion = now;
    }
    return null;
  }

  private boolean givesSameRules(RulesVersion version) {
    try {
      return version.rulesOf(login).actsLike(sourceSession.rules());
    } catch (SQLException e) {
      // The next login fails too, and logs why.
      return false;
    }
  }

  /** Ends the oldest running statement. The state is null if it succeeded. */
  public synchronized void endStatement(long rows, @Nullable String sqlState) {
    long start = sinceNanos;
    endUncounted();
    sessions.metrics.countStatement(rows, sinceNanos - start, sqlState);
  }

  /** The same for work that the metrics do not count as a statement, such as preparing one. */
  public synchronized void endUncounted() {
    restartClock(System.nanoTime());
    running.decrementAndGet();
  }

  private void restartClock(long now) {
    sinceNanos = now;
    if (timedOut) {
      timedOut = false;
    }
  }

  /** Whether the running statement was cancelled for its time. Ask before it ends. */
  public boolean timedOut() {
    return timedOut;
  }

  /**
   * Why the gateway has ended the session: idle time or shutdown. The protocol asks when the
   * client's input ends, and sends it as a fatal error. Null if the client left by itself.
   */
  public @Nullable SQLException endReason() {
    return endReason;
  }

  /** Stops the running statement, if there is one. */
  synchronized void cancel() {
    if (running.get() > 0) {
      try {
        cancelAction.run();
      } catch (SQLException e) {
        sessions.log.accept(
            "warning: a statement of " + user() + " cannot be cancelled: " + e.getMessage());
      }
    }
  }

  /** Gives the work that the limits on time ask for now, if any. That work may block. */
  @Nullable Runnable overdueWork(long now) {
    boolean busy = running.get() > 0;
    long since = sinceNanos;
    long limit = (busy ? client.limits().statementTime() : client.limits().idleTime()).toNanos();
    long over = limit == 0 ? -1 : now - since - limit;
    if ((endReason != null && now - endedNanos > GRACE_NANOS)
        || (busy && timedOut && over > GRACE_NANOS)) {
      // It waits for a client that does not read, or for a source that does not answer.
      return aborted.get() ? null : this::abort;
    } else if (busy) {
      return over > 0 && !timedOut ? () -> timeOut(since) : null;
    } else if (endReason != null) {
      return null;
    } else if (sessions.isStopping()) {
      return () -> endIfIdle(since, Sessions.stopping());
    }
    return over > 0
        ? () ->
            endIfIdle(
                since,
                new SQLException(
                    "The session has ended, because it was idle for too long.", "57P05"))
        : null;
  }

  private synchronized void timeOut(long since) {
    if (running.get() > 0 && sinceNanos == since && !timedOut) {
      timedOut = true;
      cancel();
    }
  }

  private synchronized void endIfIdle(long since, SQLException reason) {
    if (running.get() == 0 && sinceNanos == since) {
      setEndReason(reason);
      client.endInput();
    }
  }

  private void setEndReason(SQLException reason) {
    if (endReason == null) {
      endedNanos = System.nanoTime();
      endReason = reason;
    }
  }

  /** Closes both sockets from another thread, which makes the session's own thread fail. */
  void abort() {
    if (!aborted.getAndSet(true)) {
      client.abort();
      abortSource();
    }
  }

  private void abortSource() {
    try {
      source().connection().abort(Runnable::run);
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A source connection failed to abort", e);
    }
  }

  /** Frees the source connection, and stops a statement that the client has left running. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try {
      if (running.get() > 0) {
        cancel();
        // A polite close would first read the rest of the result.
        abortSource();
      }
      sourceSession.closeWithSource();
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A source connection failed to close", e);
    } finally {
      if (auditLog != null) {
        auditLog.close();
      }
      client.markLoggedOut();
      sessions.forget(this);
    }
  }
}
