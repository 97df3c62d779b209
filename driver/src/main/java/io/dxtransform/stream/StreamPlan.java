package io.dxtransform.stream;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.dialect.ValueCodec.Printer;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.BoundedScan;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.plan.ScanReader;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.result.Rows;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.TableScan;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Origin;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Columns and constants from one protected table, each row through the chain as it arrives. */
public final class StreamPlan implements Plan {
  /** Beyond this many rows, a cursor is cheaper than fetching the first ones again. */
  private static final int LARGEST_WINDOW = 50_000;

  private final Source source;
  private final Dialect dialect;
  private final TableScan scan;
  private final ScanReader reader;
  private final Paging paging;
  private final Sql all;
  private final Sql paged;
  private final Sql unlimited;
  private final BoundedScan bounded;
  private final String orderBy;
  private final int[] changed;
  private final @Nullable Header[] headers;
  private final Printer[] printers;
  private final Map<Long, Sql> windows = new HashMap<>();

  private StreamPlan(
      Planning planning, SingleTableQuery flat, Projection projection, Paging paging) {
    this.source = planning.source();
    this.dialect = planning.dialect();
    this.paging = paging;
    changed = new int[projection.origins.size()];
    headers = new Header[changed.length];
    printers = new Printer[changed.length];
    BitSet wanted = new BitSet();
    Map<Integer, Integer> placed = new HashMap<>();
    for (int i = 0; i < changed.length; i++) {
      Origin origin = projection.origins.get(i);
      changed[i] = origin != null && origin.isChanged() ? origin.field() : -1;
      if (origin != null) {
        wanted.set(origin.field());
        placed.putIfAbsent(origin.field(), i + 1);
        headers[i] = flat.header(origin.field(), dialect);
      }
    }
    scan = new TableScan(dialect, flat.table, wanted, wanted, projection.expressions, placed);
    reader = new ScanReader(source, scan);
    all = planning.select(scan, flat.base, flat.where).add(projection.orderBy);
    unlimited = new Sql().add(all).add(Rewriting.allRows(dialect));
    orderBy = projection.orderBy;
    bounded = new BoundedScan(planning, scan, wanted, flat.base, flat.where);
    paged =
        new Sql()
            .add(all)
            .add(" ")
            .add(planning.tokens().slice(flat.top.span(Block.Clause.PAGING)));
  }

  /** Null if the statement needs another route. */
  public static @Nullable Plan of(Planning planning) throws SQLException {
    SingleTableQuery flat =
        SingleTableQuery.of(planning, Block.Clause.ORDER_BY, Block.Clause.PAGING);
    if (flat == null) {
      return null;
    }
    Projection projection = Projection.of(planning, flat);
    Paging paging =
        Paging.of(planning.tokens(), flat.top.span(Block.Clause.PAGING), planning.dialect());
    if (projection == null || paging == null) {
      return null;
    }
    StreamPlan plan = new StreamPlan(planning, flat, projection, paging);
    return plan.findPrinters() ? plan : null;
  }

  /** Whether the JVM can print each written value as the source would. */
  private boolean findPrinters() throws SQLException {
    Rewriting rewriting = dialect.rewriting();
    for (int i = 0; i < changed.length; i++) {
      if (changed[i] >= 0) {
        FieldType type = scan.table().fields().get(changed[i]).type();
        Printer printer = dialect.values().printer(type);
        if (printer == null && rewriting != null && rewriting.stages(type)) {
          return false;
        }
        // Where no stage can carry the type either, the step's own text has to serve.
        printers[i] = printer != null ? printer : value -> dialect.values().print(value, type);
      }
    }
    return true;
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    MemoryReservation memory = ListRows.reservation(source.rules().maxMemory());
    try {
      Rows rows = open(request, memory);
      boolean copies = request.scrollable() && !(rows instanceof ListRows);
      return Outcome.of(copies ? ListRows.read(rows, memory) : rows);
    } catch (SQLException | RuntimeException e) {
      memory.close();
      throw e;
    }
  }

  private Rows open(Request request, MemoryReservation memory) throws SQLException {
    if (!scan.losesRows()) {
      return request.scrollable()
          ? held(request, memory, paged, 0, Paging.ALL)
          : rows(
              fetch(request, paged, request.maxRows(), request.fetchSize()),
              request,
              0,
              Paging.ALL);
    }
    long offset = paging.offset(request);
    long limit = paging.limit(request, dialect);
    long needed = limit > Paging.ALL - offset ? Paging.ALL : offset + limit;
    boolean streams =
        dialect.streamsOnlyInTransaction() ? dialect.stopsEarly() : request.fetchSize() != 0;
    if (needed > Integer.MAX_VALUE / 2
        || !dialect.has(Trait.LIMIT)
        || (needed > LARGEST_WINDOW && streams)) {
      int size =
          needed != Paging.ALL && request.fetchSize() == 0
              ? dialect.streamingFetchSize()
              : request.fetchSize();
      return request.scrollable()
          ? held(request, memory, unlimited, offset, limit)
          : rows(fetch(request, unlimited, 0, size), request, offset, limit);
    }
    // Nobody knows how many rows it takes to keep enough, so ask for more until they do.
    for (long window = needed + needed / 4 + 16; ; window *= 8) {
      if (request.scrollable()) {
        bounded.reserve(request, memory, orderBy + " LIMIT " + window, true);
      }
      KeptRows kept = reader.query(request, window(window), 0, 0, true);
      ResultSet result = kept.real();
      boolean complete = !result.last() || result.getRow() < window;
      result.beforeFirst();
      if (complete || holds(kept, needed)) {
        return rows(kept, request, offset, limit);
      }
      kept.close();
      if (window > LARGEST_WINDOW) {
        return held(request, memory, unlimited, offset, limit);
      }
    }
  }

  private static boolean holds(KeptRows kept, long needed) throws SQLException {
    try {
      return kept.holds(needed);
    } catch (SQLException e) {
      kept.close();
      throw e;
    }
  }

  private Sql window(long rows) {
    if (windows.size() > 16) {
      windows.clear();
    }
    return windows.computeIfAbsent(rows, size -> new Sql().add(all).add(" LIMIT " + size));
  }

  /** Reads the kept rows into memory, while the real driver holds only a few raw ones. */
  private Rows held(Request request, MemoryReservation memory, Sql sql, long offset, long limit)
      throws SQLException {
    long maxRows = scan.losesRows() ? 0 : request.maxRows();
    long wanted = paging.limit(request, dialect);
    long skipped = paging.offset(request);
    boolean few = !scan.losesRows() && Math.max(wanted, skipped) < Integer.MAX_VALUE;
    String first = few ? orderBy + " LIMIT " + (skipped + wanted) : "";
    return source.streaming(
        () -> {
          KeptRows kept =
              fetch(request, sql, maxRows, bounded.reserve(request, memory, first, false));
          return ListRows.read(rows(kept, request, offset, limit), memory);
        });
  }

  private KeptRows fetch(Request request, Sql sql, long maxRows, int fetchSize)
      throws SQLException {
    return maxRows == 0
        ? reader.open(request, sql, fetchSize)
        : reader.query(request, sql, maxRows, fetchSize, false);
  }

  private Rows rows(KeptRows kept, Request request, long offset, long limit) throws SQLException {
    Description description = new Description(kept.real().getMetaData(), headers);
    return new StreamRows(
        kept,
        scan.table(),
        dialect,
        printers,
        description,
        changed,
        request.execution(),
        offset,
        limit);
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    ResultSetMetaData real = request.wire().describe(paged, Collections.emptyList());
    return real == null ? null : new Description(real, headers);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return request.wire().parameters(paged, Collections.emptyList());
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    return explain(
        scan,
        "a plain read is fastest that way",
        request.wire().show(scan.losesRows() ? all : paged, Collections.emptyList()));
  }

  static List<String> explain(TableScan scan, String why, String sql) {
    List<String> lines = new ArrayList<>();
    lines.add("route: stream");
    lines.add("table " + scan.table().name() + ": steps run in the JVM, because " + why);
    scan.steps().forEach(step -> lines.add("  step: " + step));
    lines.add("sql: " + sql);
    return lines;
  }
}
