package io.dxtransform.result;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Rows that move and close under a lock. MySQL's drivers read a streamed result from the socket
 * that other threads' statements use, and would hand one thread the rows of another's raw scan.
 */
public final class LockedRows implements Rows {
  private final Rows rows;
  private final Object lock;

  public LockedRows(Rows rows, Object lock) {
    this.rows = rows;
    this.lock = lock;
  }

  @Override
  public boolean next() throws SQLException {
    synchronized (lock) {
      return rows.next();
    }
  }

  @Override
  public boolean isLast() throws SQLException {
    synchronized (lock) {
      return rows.isLast();
    }
  }

  @Override
  public void close() throws SQLException {
    synchronized (lock) {
      rows.close();
    }
  }

  @Override
  public Description description() throws SQLException {
    return rows.description();
  }

  @Override
  public boolean mayOwn(int column) {
    return rows.mayOwn(column);
  }

  @Override
  public @Nullable Value own(int column) throws SQLException {
    return rows.own(column);
  }

  @Override
  public @Nullable ResultSet real() {
    return rows.real();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return rows.absolute(row);
  }

  @Override
  public int size() throws SQLException {
    return rows.size();
  }

  @Override
  public int find(String name) throws SQLException {
    return rows.find(name);
  }
}
