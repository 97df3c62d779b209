package io.dxtransform.result;

import io.dxtransform.error.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Rows that move and close under a lock. MySQL's drivers read a streamed result from the socket
 * that other threads' statements use, and would hand one thread the rows of another's raw scan.
 */
public final class GuardedRows implements Rows {
  private final Rows rows;
  private final Object lock;
  private final boolean withholdsErrors;

  /** Errors about data can come with any row, so they may have to be withheld here too. */
  public GuardedRows(Rows rows, Object lock, boolean withholdsErrors) {
    this.withholdsErrors = withholdsErrors;
    this.rows = rows;
    this.lock = lock;
  }

  @Override
  public boolean next() throws SQLException {
    synchronized (lock) {
      try {
        return rows.next();
      } catch (SQLException e) {
        throw withholdsErrors ? SqlState.withheld(e) : e;
      }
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
