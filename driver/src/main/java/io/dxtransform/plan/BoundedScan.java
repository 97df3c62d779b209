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
public final class BoundedScan implements RowSource {
  private final Dialect dialect;
  private final ScanReader reader;
  private final Sql query;
  private final @Nullable Sql sizes;
  private final Sql ofAllRows = new Sql();

  /** The fields are those that the scan's own expressions fetch. */
  public BoundedScan(Planning planning, TableScan scan, BitSet fields, FromItem item, Sql where) {
    dialect = planning.dialect();
    reader = new ScanReader(planning.source(), scan);
    query = planning.select(scan, item, where).add(Rewriting.allRows(dialect));
    String size = RowWidth.selectList(dialect, scan, fields);
    sizes = size == null ? null : planning.select(size, scan, item, where);
    if (size != null) {
      ofAllRows.add(planning.select(RowWidth.aggregated(size), scan, item, where));
      ofAllRows.add(Rewriting.allRows(dialect));
    }
  }

  @Override
  public KeptRows open(Request request, MemoryReservation memory) throws SQLException {
    return reader.open(request, query, reserve(request, memory, "", false));
  }

  /**
   * Reserves room for what the real driver will hold, and returns the fetch size to use.
   *
   * @param first an ORDER BY and LIMIT if only the first rows will be read, or else empty
   * @param atOnce whether the real driver will hold all those rows, and not only a batch
   */
  public int reserve(Request request, MemoryReservation memory, String first, boolean atOnce)
      throws SQLException {
    if (sizes == null) {
      return dialect.streamingFetchSize();
    }
    Sql sql =
        first.isEmpty()
            ? ofAllRows
            : new Sql().add(RowWidth.HEAD).add(sizes).add(first + RowWidth.tail(dialect));
    try (ResultSet measured = request.wire().query(sql, 0, 0, false)) {
      return RowWidth.reserve(measured, dialect, memory, atOnce);
    } catch (SQLException e) {
      throw dialect.values().explain(e);
    }
  }

  @Override
  public String show(Request request) throws SQLException {
    return request.wire().show(query, Collections.emptyList());
  }
}
