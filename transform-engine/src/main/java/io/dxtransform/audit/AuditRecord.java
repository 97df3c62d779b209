package io.dxtransform.audit;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The two lines of one execution in the audit log. */
public final class AuditRecord {
  private final AuditLog log;
  private final long startNanos = System.nanoTime();
  private @Nullable AuditedStatement statement;

  /** Null before the first line, and after the second. */
  private @Nullable String id;

  private long rows;

  AuditRecord(AuditLog log) {
    this.log = log;
  }

  /**
   * Writes the first line. The statement must not run if this fails. If it is planned again and now
   * reads other columns, its record ends as refused, and another starts.
   */
  public synchronized void start(AuditedStatement planned) throws SQLException {
    if (statement == null || !statement.json.equals(planned.json)) {
      if (id != null) {
        end(SqlState.REFUSED.error("The plan was out of date."));
      }
      statement = planned;
      id = log.writeStart(planned);
    }
  }

  /** Whether {@link #start} has been called. */
  public synchronized boolean isStarted() {
    return statement != null;
  }

  /** Counts rows that the client got or changed. */
  public synchronized void addRows(long count) {
    rows += count;
  }

  /** Writes the second line, unless it has been written. The failure is null if there was none. */
  public synchronized void end(@Nullable SQLException failure) {
    if (id != null) {
      log.writeEnd(
          id, rows, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos), failure);
      id = null;
    }
  }
}
