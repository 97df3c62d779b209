package io.dxtransform.calcite.read;

import io.dxtransform.calcite.run.Context;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.TableScan;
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
final class SourceStatement implements Context.Fetch {
  private final Dataset dataset;
  private final Site site;
  private final Context context;
  private volatile @Nullable Connection connection;
  private volatile @Nullable Statement statement;
  private @Nullable KeptRows rows;
  private boolean ended;
  private boolean failed = true;
  private boolean cancelled;
  private boolean closed;

  SourceStatement(Dataset dataset, Context context) {
    this.dataset = dataset;
    this.site = dataset.site();
    this.context = context;
  }

  KeptRows run(String sql, List<String> parameters, TableScan scan) throws SQLException {
    context.opened(this);
    context.checkRunning();
    Namespace.Expansion expansion = dataset.expansion();
    ResultSet result =
        expansion == null
            ? execute(sql, parameters)
            : expansion.query(site.source(), sql, context.execution());
    KeptRows kept = scan.open(result, context.execution());
    rows = kept;
    failed = false;
    return kept;
  }

  private ResultSet execute(String sql, List<String> parameters) throws SQLException {
    Connection borrowed = site.borrow();
    connection = borrowed;
    PreparedStatement prepared = borrowed.prepareStatement(sql);
    statement = prepared;
    prepared.setFetchSize(dataset.dialect().streamingFetchSize());
    for (int i = 0; i < parameters.size(); i++) {
      prepared.setString(i + 1, parameters.get(i));
    }
    context.checkRunning();
    return prepared.executeQuery();
  }

  /** Moves to the next kept row. At the end it frees the connection at once. */
  boolean next() throws SQLException {
    context.checkRunning();
    if (ended) {
      return false;
    }
    failed = true;
    ended = !Objects.requireNonNull(rows).next();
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
    Statement running = statement;
    Connection own = connection;
    cancelled = true;
    try {
      if (running != null && !closed) {
        running.cancel();
        if (own != null && site.scansApart()) {
          // A driver ignores cancel() while it waits for more rows of a result.
          own.abort(Runnable::run);
        }
      }
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A source ignored cancel()", e);
    }
  }

  @Override
  public synchronized void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    context.closed(this);
    Connection own = connection;
    if (own != null && site.scansApart() && (failed || cancelled || !endsSoon())) {
      discard(own);
      return;
    }
    try (Statement unused = statement) {
      if (rows != null) {
        rows.close();
      }
    } catch (SQLException e) {
      if (own == null || !site.scansApart()) {
        throw e;
      }
      discard(own);
      return;
    }
    if (own != null) {
      site.giveBack(own);
    }
  }

  /** MySQL's drivers read a result to its end in order to close it. */
  private boolean endsSoon() {
    if (ended || rows == null || dataset.dialect().streamsOnlyInTransaction()) {
      return true;
    }
    try {
      for (int i = 0; i < Dialect.FETCH_SIZE; i++) {
        if (!rows.real().next()) {
          return true;
        }
      }
      return false;
    } catch (SQLException e) {
      return false;
    }
  }

  private void discard(Connection own) throws SQLException {
    own.abort(Runnable::run);
    try {
      if (rows != null) {
        rows.close();
      }
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform")
          .log(Level.FINEST, "The result went with its connection", e);
    }
  }
}
