package io.dxtransform.calcite;

import io.dxtransform.calcite.plan.FederatedPlan;
import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.calcite.run.RowStream;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a plan, and frees its statements and memory at the end or at the first failure. */
public final class PlanCursor implements SqlCloseable {
  private final FederatedPlan plan;
  private final QueryContext context;
  private final Set<PlanCursor> open;
  private @Nullable RowStream rows;
  private @Nullable SQLException failure;
  private boolean ended;

  /** It stays in the set of open cursors until it ends. */
  PlanCursor(FederatedPlan plan, QueryContext context, Set<PlanCursor> open) {
    this.plan = plan;
    this.context = context;
    this.open = open;
  }

  /** The next row, or null at the end. Values are those of {@code getObject}, or Instants. */
  public synchronized @Nullable Object @Nullable [] next() throws SQLException {
    if (failure != null) {
      throw failure;
    } else if (ended) {
      return null;
    }
    try {
      context.checkRunning();
      if (rows == null) {
        rows = plan.open(context);
      }
      @Nullable Object[] row = rows.next();
      if (row == null) {
        ended = true;
        release();
      }
      return row;
    } catch (SQLException e) {
      throw fail(e);
    } catch (RuntimeException e) {
      throw fail(new SQLException("The query failed on " + e.getClass().getName(), "XX000", e));
    }
  }

  /** After a cancel or timeout, reports that and not the source's resulting error. */
  private SQLException fail(SQLException error) {
    SQLException reason = error;
    try {
      context.checkRunning();
    } catch (SQLException stopped) {
      reason = stopped;
    }
    failure = reason;
    try {
      release();
    } catch (SQLException e) {
      reason.addSuppressed(e);
    }
    return reason;
  }

  private void release() throws SQLException {
    rows = null;
    open.remove(this);
    context.close();
  }

  /** Stops the query and the sources' statements. Any thread may call it. */
  public void cancel() {
    context.cancel();
  }

  @Override
  public synchronized void close() throws SQLException {
    if (!ended && failure == null) {
      failure = SqlState.WRONG_STATE.error("The result is closed.");
      release();
    }
  }
}
