package io.dxtransform.calcite.read;

import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.database.Database;
import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Request;
import io.dxtransform.execute.ScanReader;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.RowWidth;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Cancels;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One scan's statement on its source, from borrowing a connection to giving it back. */
final class ScanStatement implements QueryContext.OpenStatement {
  private static final Logger LOG = Logger.getLogger("io.dxtransform");

  private final Dataset dataset;
  private final ScanConnectionPool pool;
  private final QueryContext context;
  private final Source source;
  private final MemoryReservation memory = RowWidth.reservation();
  private final Request request;
  private @Nullable KeptRows rows;
  private boolean ended;
  private boolean failed = true;
  private boolean cancelled;
  private boolean closed;

  ScanStatement(Dataset dataset, QueryContext context) throws SQLException {
    this.dataset = dataset;
    this.pool = dataset.pool();
    this.context = context;
    this.source = pool.borrow();
    this.request = new Request(source.connection(), dataset.views() == null, false);
    request.begin(context.execution());
  }

  /**
   * Runs a scan. One that is likely to be long reads ahead, where the source lets it.
   *
   * @param first the ORDER BY and LIMIT of the rows to measure beforehand
   */
  KeptRows run(ScanPlan plan, String first, List<String> parameters, boolean isLong)
      throws SQLException {
    context.opened(this);
    context.checkRunning();
    int number = 0;
    for (String value : parameters) {
      request.parameters().set(++number, value, (statement, at) -> statement.setString(at, value));
    }
    ViewReader views = dataset.views();
    KeptRows kept;
    if (views != null) {
      ResultSet transformed =
          views.query(source, Sql.text(plan.query.tokens()), request, context.execution());
      kept =
          new SessionScan(plan.table, source.database().values())
              .open(transformed, context.execution());
    } else {
      ScanReader reader = new ScanReader(source, plan, null);
      int fetchSize = reader.reserve(request, memory, first, false);
      kept =
          isLong
              ? reader.open(request, plan.query, fetchSize)
              : reader.query(request, plan.query, 0, fetchSize, false);
    }
    rows = kept;
    if (views == null
        && source.database().commitProbe() != null
        && !pool.source().catalog().cache().isCurrent(dataset.table())) {
      // The scan may have waited for the very DDL that changed its table.
      throw SqlState.refusal(
          "to read " + dataset.table().name(),
          "it changed while the statement ran",
          "Run it again");
    }
    failed = false;
    return kept;
  }

  /** Moves to the next kept row. At the end it frees the connection at once. */
  boolean next() throws SQLException {
    context.checkRunning();
    if (ended) {
      return false;
    }
    failed = true;
    try {
      ended = !Objects.requireNonNull(rows).next();
    } catch (SQLException e) {
      throw dataset.shown(e);
    }
    failed = false;
    if (ended) {
      // A source that is told to stop may end its result as if it were complete.
      context.checkRunning();
      close();
    }
    return !ended;
  }

  @Override
  public synchronized void cancel() {
    if (closed) {
      return;
    }
    cancelled = true;
    Connection connection = source.connection();

    try (SqlCloseable unused =
        pool.needsOwnConnections() ? () -> connection.abort(Runnable::run) : () -> {}) {
      // PostgreSQL may be working on the next batch, outside any statement.
      Cancels.send(connection, null);
      request.stop(SqlState.CANCELLED.error("The statement was cancelled."));
    } catch (SQLException e) {
      LOG.log(Level.FINE, "A source ignored the order to stop", e);
    }
  }

  @Override
  public synchronized void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    memory.close();
    context.closed(this);
    if (!pool.needsOwnConnections()) {
      closeStatement();
      return;
    }
    try {
      if (!failed && !cancelled && drainsQuickly()) {
        closeStatement();
        pool.giveBack(source);
        return;
      }
    } catch (SQLException e) {
      LOG.log(Level.FINE, "A scan's connection is dropped", e);
    }
    source.connection().abort(Runnable::run);
    try (Source unused = source) {
      closeStatement();
    } catch (SQLException e) {
      LOG.log(Level.FINEST, "The statement went with its connection", e);
    }
  }

  private void closeStatement() throws SQLException {
    try (Request unused = request) {
      if (rows != null) {
        rows.close();
      }
    }
  }

  /** MySQL's drivers read a result to its end in order to close it. */
  private boolean drainsQuickly() throws SQLException {
    if (ended || rows == null || dataset.database().streamsOnlyInTransaction()) {
      return true;
    }
    // Reading on in a view would run its chain, and count rows that nobody asked for.
    for (int i = 0; i < Database.FETCH_SIZE && dataset.views() == null; i++) {
      if (!rows.real().next()) {
        return true;
      }
    }
    return false;
  }
}
