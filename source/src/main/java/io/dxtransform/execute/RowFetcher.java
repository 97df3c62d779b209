package io.dxtransform.execute;

import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.ReadAhead;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a query whose rows go through steps, with a cursor that reads ahead where that pays. */
final class RowFetcher {
  /** With fewer rows in a batch, handing it between threads costs more than it saves. */
  private static final int LEAST_BATCH = 200;

  /**
   * A long scan of short rows moves on to batches of up to this many, since each hand-over wakes a
   * thread.
   */
  static final int LONG_SCAN_BATCH = 4000;

  /** Beyond this many rows, a cursor is cheaper than fetching the first ones again. */
  static final int LARGEST_LIMIT = 50_000;

  private final Map<Long, Sql> queriesByLimit = new HashMap<>();
  private final Source source;
  private final boolean batchesMayGrow;

  /** Reading ahead gains nothing if the scan is as short as it was the last time. */
  private boolean wasShort;

  /** Batches may grow if the rows are short and go straight to the client. */
  RowFetcher(Source source, boolean batchesMayGrow) {
    this.source = source;
    this.batchesMayGrow = batchesMayGrow;
  }

  /** Reads all of a query's rows, in order. */
  KeptRows open(Request request, SessionScan steps, Sql sql, int fetchSize) throws SQLException {
    Connection connection = source.connection();
    // A gateway's transaction may be no block, which DECLARE needs, and one thread uses its socket.
    if (wasShort
        || source.isRelayed()
        || fetchSize < LEAST_BATCH
        || !source.dialect().has(Trait.CURSORS)
        || connection.getAutoCommit()
        || connection.getHoldability() != ResultSet.CLOSE_CURSORS_AT_COMMIT) {
      return query(request, steps, sql, 0, fetchSize, false);
    }
    boolean grows = fetchSize < LONG_SCAN_BATCH && !request.scrollable() && batchesMayGrow;
    ReadAhead cursor =
        new ReadAhead(
            source,
            prefix -> request.statements().run(new Sql().add(prefix).add(sql)),
            fetchSize,
            grows ? Math.min(4 * fetchSize, LONG_SCAN_BATCH) : fetchSize);
    try {
      request.working(cursor::interrupt);
      ResultSet first = Objects.requireNonNull(cursor.next());
      wasShort = cursor.isExhausted();
      return steps.open(first, cursor, request.execution());
    } catch (SQLException e) {
      cursor.close();
      throw source.database().values().explain(e);
    }
  }

  boolean wasShort() {
    return wasShort;
  }

  /** Reads all of a query's rows in one result. Null if there are this many or more. */
  @Nullable KeptRows openShort(Request request, SessionScan steps, Sql sql, int most)
      throws SQLException {
    KeptRows kept = query(request, steps, sql, most, 0, true);
    wasShort = hasFewer(kept.real(), most);
    if (!wasShort) {
      kept.close();
    }
    return wasShort ? kept : null;
  }

  /** Reserves memory for a result of some rows. */
  interface Room {
    boolean reserve(long rows) throws SQLException;
  }

  /**
   * Reads, in one result, enough of a query's first rows for the steps to keep those needed. Null
   * if that takes too many. A fetcher serves only one such query.
   */
  @Nullable KeptRows openFirst(
      Request request, SessionScan steps, Sql ordered, long needed, boolean dropsRows, Room room)
      throws SQLException {
    // Nobody knows how many rows it takes to keep enough, so ask for more until they do.
    for (long limit = dropsRows ? needed + needed / 4 + 16 : needed;
        room.reserve(limit);
        limit *= 8) {
      if (queriesByLimit.size() > 16) {
        queriesByLimit.clear();
      }
      Sql sql =
          queriesByLimit.computeIfAbsent(limit, n -> new Sql().add(ordered).add(" LIMIT " + n));
      KeptRows kept = query(request, steps, sql, 0, 0, true);
      try {
        if (!dropsRows || hasFewer(kept.real(), limit) || kept.hasKeptRows(needed)) {
          return kept;
        }
      } catch (SQLException e) {
        kept.close();
        throw e;
      }
      kept.close();
      if (limit > LARGEST_LIMIT) {
        break;
      }
    }
    return null;
  }

  private static boolean hasFewer(ResultSet scrollable, long rows) throws SQLException {
    boolean fewer = !scrollable.last() || scrollable.getRow() < rows;
    scrollable.beforeFirst();
    return fewer;
  }

  /** Reads through the real driver's own result. */
  KeptRows query(
      Request request, SessionScan steps, Sql sql, long maxRows, int fetchSize, boolean scrollable)
      throws SQLException {
    try {
      return steps.open(
          request.statements().query(sql, maxRows, fetchSize, scrollable), request.execution());
    } catch (SQLException e) {
      throw source.database().values().explain(e);
    }
  }
}
