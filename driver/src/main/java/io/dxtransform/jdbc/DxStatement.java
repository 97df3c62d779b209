package io.dxtransform.jdbc;

import io.dxtransform.error.SqlAction;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.Request;
import io.dxtransform.result.Description;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.Result;
import io.dxtransform.result.ResultOwner;
import io.dxtransform.result.Rows;
import io.dxtransform.session.Session;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A statement. It plans each text as it runs it, and owns the real statements that it takes. */
class DxStatement extends StatementSettings {
  private final DxConnection connection;
  private final Session session;
  private final StatementAudit audit;
  private final List<SqlAction> batch = new ArrayList<>(0);
  private @Nullable Outcome outcome;
  private @Nullable Result result;
  private @Nullable Watchdog watchdog;
  private boolean warningsCleared;
  private volatile boolean closed;
  private volatile boolean running;

  DxStatement(DxConnection connection, Request request) {
    super(request);
    this.connection = connection;
    this.session = connection.session();
    this.audit = new StatementAudit(connection.auditLog(), session, request);
  }

  @Override
  final Session session() throws SQLException {
    if (closed) {
      connection.requireOpen();
      throw SqlState.WRONG_STATE.error("The statement is closed.");
    }
    return session;
  }

  @Override
  boolean run(String sql, @Nullable Object keys) throws SQLException {
    return run(new Session.Text(sql), keys);
  }

  final boolean run(Session.Text text, @Nullable Object keys) throws SQLException {
    session();
    endExecution();
    request.setKeys(keys);
    request.begin(session.accounting().begin());
    warningsCleared = false;
    Watchdog watching = getQueryTimeout() > 0 ? new Watchdog(request, getQueryTimeout()) : null;
    watchdog = watching;
    toggle();
    running = true;
    try {
      outcome = audit.execute(text);
    } catch (SQLException e) {
      endExecution();
      if (e.getSQLState() == null) {
        // Connector/J gives a cancel no SQLState.
        request.requireRunning();
      }
      throw watching == null ? e : watching.explain(e);
    } finally {
      running = false;
      toggle();
    }
    return open(outcome);
  }

  private void toggle() {
    if (watchdog != null) {
      watchdog.toggle();
    }
  }

  private boolean open(Outcome current) throws SQLException {
    Rows rows = current.rows();
    if (rows != null) {
      boolean paced = request.readsProtected() && session.rules().capsSpeed();
      result =
          new Result(
              rows,
              new Owner(paced),
              paced || watchdog != null,
              request.scrollable(),
              getMaxFieldSize());
    } else {
      stopWatching();
      if (current.count() < 0) {
        audit.ended();
      } else {
        audit.resultEnded(current.count(), null);
      }
    }
    return rows != null;
  }

  private void closeResult() throws SQLException {
    Result last = result;
    result = null;
    if (last != null) {
      last.close();
    }
  }

  private void stopWatching() {
    if (watchdog != null) {
      watchdog.close();
      watchdog = null;
    }
  }

  private void endExecution() throws SQLException {
    outcome = null;
    stopWatching();
    try {
      closeResult();
    } finally {
      audit.ended();
    }
  }

  @Override
  final ResultSet rows() throws SQLException {
    if (result == null) {
      throw SqlState.WRONG_STATE.error("The statement returned no result.");
    }
    return result;
  }

  @Override
  final long count() throws SQLException {
    if (result != null) {
      throw SqlState.WRONG_STATE.error("The statement returned a result where none was expected.");
    }
    return Math.max(0, getLargeUpdateCount());
  }

  @Override
  public final @Nullable ResultSet getResultSet() throws SQLException {
    session();
    return result;
  }

  @Override
  public final int getUpdateCount() throws SQLException {
    return (int) getLargeUpdateCount();
  }

  @Override
  public final long getLargeUpdateCount() throws SQLException {
    session();
    return outcome == null ? -1 : outcome.count();
  }

  @Override
  public final boolean getMoreResults() throws SQLException {
    session();
    closeResult();
    if (outcome == null) {
      return false;
    }
    synchronized (session) {
      outcome.advance();
    }
    return open(outcome);
  }

  @Override
  public final boolean getMoreResults(int current) throws SQLException {
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlState.UNSUPPORTED.error("A statement has one open result at a time.");
    }
    return getMoreResults();
  }

  @Override
  public final ResultSet getGeneratedKeys() throws SQLException {
    session();
    ResultSet keys = outcome == null || request.readsProtected() ? null : outcome.generatedKeys();
    return keys != null
        ? keys
        : Result.detached(
            new ListRows(Description.of(Collections.emptyList()), Collections.emptyList(), null),
            false);
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    addToBatch(() -> run(sql, null));
  }

  final void addToBatch(SqlAction entry) throws SQLException {
    session();
    batch.add(entry);
  }

  @Override
  public final void clearBatch() {
    batch.clear();
  }

  @Override
  public final int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(count -> (int) count).toArray();
  }

  /** Each entry passes the guard on its own. */
  @Override
  public final long[] executeLargeBatch() throws SQLException {
    session();
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (; done < counts.length; done++) {
        batch.get(done).run();
        counts[done] = count();
      }
      return counts;
    } catch (SQLException e) {
      throw new BatchUpdateException(
          e.getMessage(), e.getSQLState(), e.getErrorCode(), Arrays.copyOf(counts, done), e);
    } finally {
      batch.clear();
    }
  }

  @Override
  public final void cancel() throws SQLException {
    if (!closed) {
      request.stop(SqlState.CANCELLED.error("The statement was cancelled."));
    }
  }

  @Override
  public final @Nullable SQLWarning getWarnings() throws SQLException {
    session();
    if (warningsCleared || outcome == null) {
      return null;
    }
    SQLWarning ours = request.warning();
    synchronized (session) {
      return ours != null ? ours : outcome.warnings();
    }
  }

  @Override
  public final void clearWarnings() throws SQLException {
    warningsCleared = getWarnings() != null || warningsCleared;
  }

  @Override
  public final int getResultSetHoldability() throws SQLException {
    return connection.getHoldability();
  }

  @Override
  public final Connection getConnection() {
    return connection;
  }

  @Override
  public final boolean isClosed() {
    return closed;
  }

  @Override
  public final void close() throws SQLException {
    if (!closed) {
      closed = true;
      connection.forget(this);
      interrupt();
      synchronized (session) {
        try {
          endExecution();
        } finally {
          request.close();
        }
      }
    }
  }

  /** Stops it if another thread is running it, so that closing need not wait for its end. */
  final void interrupt() {
    try {
      if (running) {
        request.stop(SqlState.CANCELLED.error("The statement was closed."));
      }
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "The source took no cancel", e);
    }
  }

  /** Closes it for a connection that is closing, perhaps because it is broken. */
  final void abandon() {
    try {
      close();
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A statement failed to close", e);
    }
  }

  private final class Owner implements ResultOwner {
    private final boolean paced;

    Owner(boolean paced) {
      this.paced = paced;
    }

    @Override
    public Statement statement() {
      return DxStatement.this;
    }

    @Override
    public void moving() throws SQLException {
      request.requireRunning();
      toggle();
    }

    @Override
    public void moved() {
      toggle();
    }

    @Override
    public void delivered(Rows rows) throws SQLException {
      if (paced) {
        request.execution().pace(rows.rowBytes());
      }
    }

    @Override
    public @Nullable SQLWarning warning() {
      return request.warning();
    }

    @Override
    public void ended(long rows, @Nullable SQLException failure) {
      audit.resultEnded(rows, failure);
    }

    @Override
    public void closed() throws SQLException {
      // A result that the statement closes itself is no longer its current one.
      if (result != null) {
        stopWatching();
        if (isCloseOnCompletion()) {
          close();
        }
      }
    }
  }
}
