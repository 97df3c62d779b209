package io.dxtransform.source;

import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;

/** Where a source's transactions end, for work that must stay inside the one it began in. */
public final class Transactions {
  private long ends;
  private long changes;
  private volatile boolean begunByText;

  /** The present moment. */
  public synchronized Mark mark() {
    return new Mark();
  }

  /** Runs a commit or a rollback, at a moment when no marked work is under way. */
  public synchronized <T> T change(boolean endsTransaction, SqlSupplier<T> work)
      throws SQLException {
    changed(endsTransaction);
    return work.run();
  }

  /** Says that a commit or a rollback has run. */
  public synchronized void changed(boolean endsTransaction) {
    changes++;
    if (endsTransaction) {
      ends++;
      begunByText = false;
    }
  }

  /** Says that a BEGIN in SQL text has opened a transaction, which is not ours to end. */
  public void beginByText() {
    begunByText = true;
  }

  public boolean begunByText() {
    return begunByText;
  }

  /** A moment in one transaction. */
  public final class Mark {
    private final long endsThen = ends;
    private final long changesThen = changes;

    /** Runs work unless the transaction has ended, where it would spoil the next one. */
    public <T> T run(SqlSupplier<T> work) throws SQLException {
      synchronized (Transactions.this) {
        if (ends != endsThen) {
          throw SqlState.WRONG_STATE.error("The result's transaction has ended.");
        }
        return work.run();
      }
    }

    /** Whether all that was made at this moment is surely still there. */
    public boolean holds() {
      synchronized (Transactions.this) {
        return changes == changesThen;
      }
    }
  }
}
