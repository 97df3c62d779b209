package io.dxtransform.execute;

import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.Rows;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.SessionScan;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.Paging;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes each row of a result through the steps as it arrives. */
final class StreamRunner extends QueryRunner {
  private final Database database;
  private final StreamPlan plan;
  private final boolean dropsRows;

  /** Whether the SQL has stages or warnings to see to, as that of any rewritten statement may. */
  private final boolean needsDelivery;

  private final RowFetcher fetcher;

  /** Null unless the rows can be measured beforehand. */
  private final @Nullable ScanReader measurer;

  private final @Nullable StreamedColumn[] columns;
  private final @Nullable Header[] headers;
  private final CellPrinter[] printers;

  StreamRunner(Source source, DirtyRowScanner dirtyRows, QueryPlan query) throws SQLException {
    super(source, dirtyRows, query);
    database = source.database();
    plan = Objects.requireNonNull(query.stream);
    dropsRows = plan.dropsRows();
    needsDelivery = !query.stages.isEmpty() || query.mayOverflow;
    ScanPlan scan = plan.scan;
    fetcher =
        new RowFetcher(source, scan != null && scan.table.isSmallBatch(RowFetcher.LONG_SCAN_BATCH));
    measurer = scan == null ? null : new ScanReader(source, dirtyRows, scan);
    columns = plan.columns.toArray(new StreamedColumn[0]);
    headers = Header.of(query.columns, source.dialect()).toArray(new Header[0]);
    printers = new CellPrinter[columns.length];
    for (int i = 0; i < columns.length; i++) {
      StreamedColumn column = columns[i];
      if (column != null) {
        CellPrinter printer = database.values().printer(column.type);
        printers[i] = printer != null ? printer : database.values().mapping(column.type).printer;
      }
    }
  }

  @Override
  Outcome deliver(Request request, Stages stages) throws SQLException {
    SessionScan steps = SessionScan.of(plan.tables, database, source.rules().maxMemory());
    MemoryReservation memory = ListRows.reservation(source.rules().maxMemory());
    try {
      Rows rows =
          needsDelivery
              ? rows(kept(super.deliver(request, stages), steps, request), request, 0, Paging.ALL)
              : dropsRows ? countingKeptRows(request, steps, memory) : all(request, steps, memory);
      boolean copies = request.scrollable() && !(rows instanceof ListRows);
      return Outcome.of(copies ? ListRows.read(rows, memory) : rows);
    } catch (SQLException | RuntimeException e) {
      memory.close();
      throw e;
    }
  }

  /** The delivered rows must learn of their end, at which the stages are released. */
  private static KeptRows kept(Outcome delivered, SessionScan steps, Request request)
      throws SQLException {
    Rows rows = Objects.requireNonNull(delivered.rows());
    KeptRows.Batches end =
        new KeptRows.Batches() {
          @Override
          public @Nullable ResultSet next() throws SQLException {
            rows.next();
            return null;
          }

          @Override
          public void close() throws SQLException {
            rows.close();
          }
        };
    return steps.open(Objects.requireNonNull(rows.real()), end, request.execution());
  }

  /** Leaves LIMIT and OFFSET to the source, since every row that it gives is kept. */
  private Rows all(Request request, SessionScan steps, MemoryReservation memory)
      throws SQLException {
    return request.scrollable()
        ? readIntoMemory(request, steps, memory, sql(request), 0, Paging.ALL)
        : rows(
            fetch(request, steps, sql(request), request.maxRows(), request.fetchSize()),
            request,
            0,
            Paging.ALL);
  }

  private Rows countingKeptRows(Request request, SessionScan steps, MemoryReservation memory)
      throws SQLException {
    long offset = plan.paging.offset(request.parameters()::value);
    long limit = limit(request);
    long needed = limit > Paging.ALL - offset ? Paging.ALL : offset + limit;
    boolean streams =
        database.streamsOnlyInTransaction() ? database.stopsEarly() : request.fetchSize() != 0;
    if (needed > Integer.MAX_VALUE / 2
        || !source.dialect().has(Trait.LIMIT)
        || (needed > RowFetcher.LARGEST_LIMIT && streams)) {
      int size =
          needed != Paging.ALL && request.fetchSize() == 0
              ? database.streamingFetchSize()
              : request.fetchSize();
      return request.scrollable()
          ? readIntoMemory(request, steps, memory, plan.unlimited, offset, limit)
          : rows(fetch(request, steps, plan.unlimited, 0, size), request, offset, limit);
    }
    KeptRows kept =
        fetcher.openFirst(
            request,
            steps,
            plan.ordered,
            needed,
            true,
            rows -> {
              if (request.scrollable()) {
                reserve(request, memory, plan.orderBy + " LIMIT " + rows, true);
              }
              return true;
            });
    return kept != null
        ? rows(kept, request, offset, limit)
        : readIntoMemory(request, steps, memory, plan.unlimited, offset, limit);
  }

  /** The most rows to give. The session's own limit counts only for a query without one. */
  private long limit(Request request) throws SQLException {
    long limit = plan.paging.limit(request.parameters()::value);
    return request.maxRows() > 0
        ? Math.min(limit, request.maxRows())
        : plan.paging.hasLimit() ? limit : database.sessionRowLimit();
  }

  /** Reads the kept rows into memory, while the real driver holds only a few raw ones. */
  private Rows readIntoMemory(
      Request request,
      SessionScan steps,
      MemoryReservation memory,
      Sql sql,
      long offset,
      long limit)
      throws SQLException {
    long maxRows = dropsRows ? 0 : request.maxRows();
    long wanted = limit(request);
    long skipped = plan.paging.offset(request.parameters()::value);
    boolean few = !dropsRows && Math.max(wanted, skipped) < Integer.MAX_VALUE;
    String first = few ? plan.orderBy + " LIMIT " + (skipped + wanted) : "";
    return source.streaming(
        () -> {
          KeptRows kept =
              fetch(request, steps, sql, maxRows, reserve(request, memory, first, false));
          return ListRows.read(rows(kept, request, offset, limit), memory);
        });
  }

  /** Returns the fetch size for which the heap has room. */
  private int reserve(Request request, MemoryReservation memory, String first, boolean atOnce)
      throws SQLException {
    return measurer == null
        ? database.streamingFetchSize()
        : measurer.reserve(request, memory, first, atOnce);
  }

  private KeptRows fetch(Request request, SessionScan steps, Sql sql, long maxRows, int fetchSize)
      throws SQLException {
    return maxRows == 0
        ? fetcher.open(request, steps, sql, fetchSize)
        : fetcher.query(request, steps, sql, maxRows, fetchSize, false);
  }

  private Rows rows(KeptRows kept, Request request, long offset, long limit) throws SQLException {
    kept.page(offset, limit);
    Description description = new Description(kept.real().getMetaData(), headers);
    return new StreamRows(kept, database, printers, description, columns, request.execution());
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    Description withHelpers = super.describe(request);
    return withHelpers == null ? null : withHelpers.firstColumns(headers.length);
  }
}
