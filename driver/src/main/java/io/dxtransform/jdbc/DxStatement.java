package io.dxtransform.jdbc;

import io.dxtransform.error.SqlState;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Request;
import io.dxtransform.result.Description;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.Result;
import io.dxtransform.result.Rows;
import io.dxtransform.route.Session;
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
class DxStatement extends StatementSurface {
  final Request request;
  private final DxConnection connection;
  private final Session session;
  private final List<Batched> batch = new ArrayList<>(0);
  private @Nullable Outcome outcome;
  private @Nullable Result result;
  private @Nullable Watchdog watchdog;
  private int timeout;
  private int maxFieldSize;
  private boolean poolable;
  private boolean closesOnCompletion;
  private boolean warningsCleared;
  private volatile boolean closed;

  /** One entry of a batch. */
  interface Batched {
    void run() throws SQLException;
  }

  DxStatement(DxConnection connection, Request request) {
    this.connection = connection;
    this.session = connection.session();
    this.request = request;
  }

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
    request.begin(session.ledger().begin());
    warningsCleared = false;
    Watchdog watching = timeout > 0 ? new Watchdog(request, timeout) : null;
    watchdog = watching;
    toggle();
    try {
      outcome = session.execute(text, request);
    } catch (SQLException e) {
      endExecution();
      throw watching == null ? e : watching.explain(e);
    } finally {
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
              maxFieldSize);
    } else {
      stopWatching();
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
    closeResult();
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
    outcome.advance();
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

  final void addToBatch(Batched entry) throws SQLException {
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
    return ours != null ? ours : outcome.warnings();
  }

  @Override
  public final void clearWarnings() throws SQLException {
    warningsCleared = getWarnings() != null || warningsCleared;
  }

  private static long notNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw SqlState.BAD_ARGUMENT.error("The " + what + " cannot be negative.");
    }
    return value;
  }

  @Override
  public final int getMaxRows() {
    return (int) Math.min(request.maxRows(), Integer.MAX_VALUE);
  }

  @Override
  public final long getLargeMaxRows() {
    return request.maxRows();
  }

  @Override
  public final void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public final void setLargeMaxRows(long rows) throws SQLException {
    request.setMaxRows(notNegative(rows, "number of rows"));
  }

  @Override
  public final int getFetchSize() {
    return request.fetchSize();
  }

  /** Connector/J streams at the least int. */
  @Override
  public final void setFetchSize(int rows) throws SQLException {
    request.setFetchSize(rows == Integer.MIN_VALUE ? rows : (int) notNegative(rows, "fetch size"));
  }

  @Override
  public final int getQueryTimeout() {
    return timeout;
  }

  @Override
  public final void setQueryTimeout(int seconds) throws SQLException {
    timeout = (int) notNegative(seconds, "timeout");
  }

  @Override
  public final int getMaxFieldSize() {
    return maxFieldSize;
  }

  @Override
  public final void setMaxFieldSize(int size) throws SQLException {
    maxFieldSize = (int) notNegative(size, "field size");
  }

  /** Escapes are always read, since text without them is unchanged by that. */
  @Override
  public final void setEscapeProcessing(boolean enable) {}

  @Override
  public final int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  /** The direction is a hint, and we take none. */
  @Override
  public final void setFetchDirection(int direction) {}

  @Override
  public final int getResultSetType() {
    return request.scrollable() ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public final int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public final int getResultSetHoldability() throws SQLException {
    return connection.getHoldability();
  }

  @Override
  public final boolean isPoolable() {
    return poolable;
  }

  @Override
  public final void setPoolable(boolean wanted) {
    poolable = wanted;
  }

  @Override
  public final void closeOnCompletion() {
    closesOnCompletion = true;
  }

  @Override
  public final boolean isCloseOnCompletion() {
    return closesOnCompletion;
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
      try {
        endExecution();
      } finally {
        request.close();
      }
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

  private final class Owner implements Result.Owner {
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
    public void closed() throws SQLException {
      // A result that the statement closes itself is no longer its current one.
      if (result != null) {
        stopWatching();
        if (closesOnCompletion) {
          close();
        }
      }
    }
  }
}
