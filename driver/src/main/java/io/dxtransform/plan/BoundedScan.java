package io.dxtransform.plan;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Sql;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.RowWidth;
import io.dxtransform.scan.TableScan;
import io.dxtransform.syntax.FromItem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** A scan of all the rows that meet a condition, in batches for which the heap has room. */
public final class BoundedScan {
  private final Dialect dialect;
  private final ScanReader reader;
  private final Sql query;
  private final @Nullable Sql widthQuery;

  /** The fields are those that the scan's own expressions fetch. */
  public BoundedScan(Planning planning, TableScan scan, BitSet fields, FromItem item, Sql where) {
    dialect = planning.dialect();
    reader = new ScanReader(planning.source(), scan);
    String allRows = Rewriting.allRows(dialect);
    query = planning.select(scan, item, where).add(allRows);
    String measures = RowWidth.selectList(dialect, scan, fields);
    widthQuery =
        measures == null ? null : planning.select(measures, scan, item, where).add(allRows);
  }

  public KeptRows open(Request request, MemoryReservation memory) throws SQLException {
    return reader.open(request, query, reserve(request, memory));
  }

  /** Reserves room for what the real driver will hold, and returns the fetch size to use. */
  public int reserve(Request request, MemoryReservation memory) throws SQLException {
    if (widthQuery == null) {
      return dialect.streamingFetchSize();
    }
    try (ResultSet measured = request.wire().query(widthQuery, 0, 0, false)) {
      return RowWidth.reserve(measured, dialect, memory);
    } catch (SQLException e) {
      throw dialect.values().explain(e);
    }
  }

  /** The query, for a plan. */
  public String show(Request request) throws SQLException {
    return request.wire().show(query, Collections.emptyList());
  }
}
