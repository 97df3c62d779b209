package io.dxtransform.calcite.read;

import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.calcite.run.SqlCloseable;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.TableScan;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.ReadAhead;
import io.dxtransform.scan.RowWidth;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Cancels;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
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
  private int fetchSize;
  private volatile @Nullable Statement statement;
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
    this.fetchSize = dataset.database().streamingFetchSize();
  }

  /** Runs a {@link RowWidth} query, and fits the scan's batches to what it finds. */
  void measureRowWidth(String sql, List<String> parameters) throws SQLException {
    context.opened(this);
    try (PreparedStatement query = prepare(sql, parameters);
        ResultSet measured = query.executeQuery()) {
      fetchSize = RowWidth.reserve(measured, dataset.database(), memory, false);
    }
  }

  /** A scan that is likely to be long reads ahead, where the source lets it. */
  KeptRows run(String sql, List<String> parameters, TableScan planned, boolean isLong)
      throws SQLException {
    context.opened(this);
    context.checkRunning();
    ViewReader views = dataset.views();
    SessionScan scan = SessionScan.of(planned, source.database());
    KeptRows kept;
    if (views != null) {
      kept = scan.open(views.query(source, sql, context.execution()), context.execution());
    } else if (isLong && dataset.dialect().has(Trait.CURSORS)) {
      ReadAhead cursor =
          new ReadAhead(source, prefix -> prepare(prefix + sql, parameters).execute(), fetchSize);
      kept = scan.open(Objects.requireNonNull(cursor.next()), cursor, context.execution());
    } else {
      kept = scan.open(prepare(sql, parameters).executeQuery(), context.execution());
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

  private PreparedStatement prepare(String sql, List<String> parameters) throws SQLException {
    PreparedStatement prepared = source.connection().prepareStatement(sql);
    statement = prepared;
    prepared.setFetchSize(fetchSize);
    for (int i = 0; i < parameters.size(); i++) {
      prepared.setString(i + 1, parameters.get(i));
    }
    context.checkRunning();
    return prepared;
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
      Cancels.send(connection, statement);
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
    try (Statement unused = statement) {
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
