package io.dxtransform.jdbc;

import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Request;
import io.dxtransform.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;

/** What a client can set on a statement. None of it reaches a real one before an execution. */
abstract class StatementSettings extends StatementSurface {
  final Request request;
  private int timeout;
  private int maxFieldSize;
  private boolean poolable;
  private boolean closesOnCompletion;

  StatementSettings(Request request) {
    this.request = request;
  }

  /** Fails if the statement is closed. */
  abstract Session session() throws SQLException;

  private long notNegative(long value, String what) throws SQLException {
    session();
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
}
