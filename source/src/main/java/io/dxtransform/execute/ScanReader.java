package io.dxtransform.execute;

import io.dxtransform.database.Database;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.reduction.FirstRows;
import io.dxtransform.result.Result;
import io.dxtransform.result.Rows;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.RowWidth;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.Paging;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a plan's scan, in batches for which the heap has room. */
public final class ScanReader {
  /** So many rows of the widest that are not measured take about 20 MB. */
  private static final int MOST_AT_ONCE = 10_000;

  private final Source source;
  private final Database database;
  private final ScanPlan plan;

  private final @Nullable PlanRunner view;

  private final RowFetcher fetcher;

  ScanReader(Source source, DirtyRowScanner dirtyRows, ScanPlan plan) {
    this(source, plan, plan.view == null ? null : new QueryRunner(source, dirtyRows, plan.view));
  }

  /** The runner is that of the plan's view, if it has one. */
  public ScanReader(Source source, ScanPlan plan, @Nullable PlanRunner view) {
    this.source = source;
    this.database = source.database();
    this.plan = plan;
    this.view = view;
    this.fetcher =
        new RowFetcher(
            source, !plan.copies.isEmpty() && plan.table.isSmallBatch(RowFetcher.LONG_SCAN_BATCH));
  }

  /**
   * Reads a stage's rows in one result, which needs no transaction. Null if they may be many.
   *
   * @param first null unless only the first rows count
   * @param kept how many kept rows are enough, or {@link Paging#ALL}
   */
  @Nullable KeptRows openFew(
      Request request, MemoryReservation memory, @Nullable FirstRows first, long kept)
      throws SQLException {
    if (view != null) {
      return null;
    } else if (first != null) {
      return kept > Database.FETCH_SIZE ? null : openFirst(request, memory, first, kept);
    } else if (!fetcher.wasShort()
        || !database.streamsOnlyInTransaction()
        || source.inTransaction()) {
      return null;
    }
    int most = reserve(request, memory, "", false);
    return fetcher.openShort(request, SessionScan.of(plan.table, database), plan.query, most);
  }

  private @Nullable KeptRows openFirst(
      Request request, MemoryReservation memory, FirstRows first, long kept) throws SQLException {
    return fetcher.openFirst(
        request,
        SessionScan.of(plan.table, database),
        Objects.requireNonNull(first.ordered),
        kept,
        plan.table.losesRows() && kept > 0,
        rows -> rows <= MOST_AT_ONCE && hasRoom(request, memory, first.orderBy + " LIMIT " + rows));
  }

  /** Reserves room for all of the first rows, if there is that much. */
  private boolean hasRoom(Request request, MemoryReservation memory, String first)
      throws SQLException {
    try {
      reserve(request, memory, first, true);
      return true;
    } catch (SQLException e) {
      if (!SqlState.LIMIT_EXCEEDED.isStateOf(e) || source.hasFailedTransaction(e)) {
        throw e;
      }
      return false;
    }
  }

  /** Reads a stage's rows in batches, given the same arguments. */
  KeptRows openMany(Request request, MemoryReservation memory, @Nullable FirstRows first, long kept)
      throws SQLException {
    if (view != null) {
      return openView(view, request);
    } else if (first == null || first.ordered == null) {
      return open(request, plan.query, reserve(request, memory, "", false));
    }
    boolean known = kept != Paging.ALL && !plan.table.losesRows();
    String limit = known ? " LIMIT " + kept : Rewriting.allRows(source.dialect());
    return open(
        request,
        new Sql().add(first.ordered).add(limit),
        reserve(request, memory, known ? first.orderBy + limit : "", false));
  }

  /** Reads all of a query's rows, in order. */
  public KeptRows open(Request request, Sql sql, int fetchSize) throws SQLException {
    return fetcher.open(request, SessionScan.of(plan.table, database), sql, fetchSize);
  }

  private KeptRows openView(PlanRunner rows, Request request) throws SQLException {
    SessionScan inSession = SessionScan.of(plan.table, database);
    long maxRows = request.maxRows();
    int fetchSize = request.fetchSize();
    request.setMaxRows(0);
    request.setFetchSize(database.streamingFetchSize());
    try {
      Rows transformed = Objects.requireNonNull(rows.execute(request).rows());
      return inSession.open(Result.detached(transformed, false), request.execution());
    } finally {
      request.setMaxRows(maxRows);
      request.setFetchSize(fetchSize);
    }
  }

  /** Reads through the real driver's own result. */
  public KeptRows query(Request request, Sql sql, long maxRows, int fetchSize, boolean scrollable)
      throws SQLException {
    return fetcher.query(
        request, SessionScan.of(plan.table, database), sql, maxRows, fetchSize, scrollable);
  }

  /**
   * Reserves room for what the real driver will hold, and returns the fetch size to use.
   *
   * @param first an ORDER BY and LIMIT if only the first rows will be read, or else empty
   * @param atOnce whether the real driver will hold all those rows, and not only a batch
   */
  public int reserve(Request request, MemoryReservation memory, String first, boolean atOnce)
      throws SQLException {
    if (plan.sizes == null) {
      return database.streamingFetchSize();
    }
    Sql sql =
        first.isEmpty() && plan.sizeTotals != null
            ? plan.sizeTotals
            : new Sql()
                .add("SELECT MAX(dx_bytes), SUM(dx_bytes) FROM (")
                .add(plan.sizes)
                .add(first + ") dx_sizes" + Rewriting.allRows(source.dialect()));
    try (ResultSet measured = request.statements().query(sql, 0, 0, false)) {
      return RowWidth.reserve(measured, database, memory, atOnce);
    } catch (SQLException e) {
      throw database.values().explain(e);
    }
  }

  /** Makes the source forget how many rows the last scan found, and what it warned of. */
  public static void clearDiagnostics(Source source) throws SQLException {
    if (source.dialect().has(Trait.DIAGNOSTICS)) {
      // MariaDB keeps its warnings until a statement reads a table.
      new Queries(source.connection()).run("SELECT 1 FROM (SELECT 1) dx_none WHERE 1 = 0");
    }
  }
}
