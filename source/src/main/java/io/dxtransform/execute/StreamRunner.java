package io.dxtransform.execute;

import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.Paging;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.TableScan;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.Rows;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.source.Source;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes each row of one table through the chain as it arrives. */
final class StreamRunner extends QueryRunner {
  /** Beyond this many rows, a cursor is cheaper than fetching the first ones again. */
  private static final int LARGEST_LIMIT = 50_000;

  private final Database database;
  private final ScanReader reader;
  private final StreamPlan plan;
  private final TableScan scan;
  private final Sql paged;
  private final int[] changed;
  private final @Nullable Header[] headers;
  private final CellPrinter[] printers;
  private final Map<Long, Sql> queriesByLimit = new HashMap<>();

  StreamRunner(Source source, DirtyRowScanner dirtyRows, QueryPlan query) throws SQLException {
    super(source, dirtyRows, query);
    this.database = source.database();
    this.plan = Objects.requireNonNull(query.stream);
    this.reader = new ScanReader(source, dirtyRows, plan.scan);
    this.scan = plan.scan.table;
    this.paged = query.sql;
    changed = plan.changed.stream().mapToInt(field -> field).toArray();
    headers = Header.of(query.columns, source.dialect()).toArray(new Header[0]);
    printers = new CellPrinter[changed.length];
    for (int i = 0; i < changed.length; i++) {
      if (changed[i] >= 0) {
        FieldType type = scan.table().fields().get(changed[i]).type();
        CellPrinter printer = database.values().printer(type);
        printers[i] = printer != null ? printer : database.values().mapping(type).printer;
      }
    }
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
          ? readIntoMemory(request, memory, paged, 0, Paging.ALL)
          : rows(
              fetch(request, paged, request.maxRows(), request.fetchSize()),
              request,
              0,
              Paging.ALL);
    }
    long offset = plan.paging.offset(request.parameters()::value);
    long limit = limit(request);
    long needed = limit > Paging.ALL - offset ? Paging.ALL : offset + limit;
    boolean streams =
        database.streamsOnlyInTransaction() ? database.stopsEarly() : request.fetchSize() != 0;
    if (needed > Integer.MAX_VALUE / 2
        || !source.dialect().has(Trait.LIMIT)
        || (needed > LARGEST_LIMIT && streams)) {
      int size =
          needed != Paging.ALL && request.fetchSize() == 0
              ? database.streamingFetchSize()
              : request.fetchSize();
      return request.scrollable()
          ? readIntoMemory(request, memory, plan.unlimited, offset, limit)
          : rows(fetch(request, plan.unlimited, 0, size), request, offset, limit);
    }
    // Nobody knows how many rows it takes to keep enough, so ask for more until they do.
    for (long rawLimit = needed + needed / 4 + 16; ; rawLimit *= 8) {
      if (request.scrollable()) {
        reader.reserve(request, memory, plan.orderBy + " LIMIT " + rawLimit, true);
      }
      KeptRows kept = reader.query(request, withLimit(rawLimit), 0, 0, true);
      ResultSet result = kept.real();
      boolean complete = !result.last() || result.getRow() < rawLimit;
      result.beforeFirst();
      if (complete || hasKeptRows(kept, needed)) {
        return rows(kept, request, offset, limit);
      }
      kept.close();
      if (rawLimit > LARGEST_LIMIT) {
        return readIntoMemory(request, memory, plan.unlimited, offset, limit);
      }
    }
  }

  /** The most rows to give. The session's own limit counts only for a query without one. */
  private long limit(Request request) throws SQLException {
    long limit = plan.paging.limit(request.parameters()::value);
    return request.maxRows() > 0
        ? Math.min(limit, request.maxRows())
        : plan.paging.hasLimit() ? limit : database.sessionRowLimit();
  }

  private static boolean hasKeptRows(KeptRows kept, long needed) throws SQLException {
    try {
      return kept.hasKeptRows(needed);
    } catch (SQLException e) {
      kept.close();
      throw e;
    }
  }

  private Sql withLimit(long rows) {
    if (queriesByLimit.size() > 16) {
      queriesByLimit.clear();
    }
    return queriesByLimit.computeIfAbsent(
        rows, size -> new Sql().add(plan.ordered).add(" LIMIT " + size));
  }

  /** Reads the kept rows into memory, while the real driver holds only a few raw ones. */
  private Rows readIntoMemory(
      Request request, MemoryReservation memory, Sql sql, long offset, long limit)
      throws SQLException {
    long maxRows = scan.losesRows() ? 0 : request.maxRows();
    long wanted = limit(request);
    long skipped = plan.paging.offset(request.parameters()::value);
    boolean few = !scan.losesRows() && Math.max(wanted, skipped) < Integer.MAX_VALUE;
    String first = few ? plan.orderBy + " LIMIT " + (skipped + wanted) : "";
    return source.streaming(
        () -> {
          KeptRows kept =
              fetch(request, sql, maxRows, reader.reserve(request, memory, first, false));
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
        database,
        printers,
        description,
        changed,
        request.execution(),
        offset,
        limit);
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    ResultSetMetaData real = request.statements().describe(paged, Collections.emptyList());
    return real == null ? null : new Description(real, headers);
  }
}
