package io.dxtransform.scan;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.source.SourceTable;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Asks the source how wide a scan's rows are. A real driver allocates a whole batch before we see
 * its first row, so afterwards it is too late to find that they do not fit.
 *
 * <pre>
 * SELECT id, note FROM t WHERE id &lt; 9
 * SELECT MAX(dx_bytes), SUM(dx_bytes)
 * FROM (SELECT COALESCE(LENGTH(note), 0) AS dx_bytes FROM t WHERE id &lt; 9) dx_sizes
 * </pre>
 */
public final class RowWidth {
  /** The start of the query, before a SELECT of {@link #selectList}. */
  public static final String HEAD = "SELECT MAX(dx_bytes), SUM(dx_bytes) FROM (";

  private static final long BATCH_BYTES = 2 << 20;

  /** Rows whose columns are declared this short make a small batch whatever they hold. */
  private static final long NARROW = BATCH_BYTES / Dialect.FETCH_SIZE;

  /** The current row is also text in UTF-16, a step's output, and an escaped copy of that. */
  private static final int COPIES = 5;

  private RowWidth() {}

  /** What measures the scan's fields and some more, or null if the rows are surely narrow. */
  public static @Nullable String selectList(Dialect dialect, TableScan scan, BitSet more) {
    Rewriting rewriting = dialect.rewriting();
    SourceTable table = scan.table();
    StringJoiner sum = new StringJoiner(" + ", "", " AS dx_bytes");
    long declared = 0;
    for (int field = 0; rewriting != null && table.isStored(field); field++) {
      FieldType type = table.storedType(field);
      String size = rewriting.size(scan.column(field), type);
      if (size != null && (scan.position(field) > 0 || more.get(field))) {
        sum.add("COALESCE(" + size + ", 0)");
        declared += type.precision() > 0 ? type.precision() : Integer.MAX_VALUE;
      }
    }
    return declared > NARROW ? sum.toString() : null;
  }

  /** The select list of the same query without its subquery, which only a LIMIT needs. */
  public static String aggregated(String selectList) {
    String size = selectList.substring(0, selectList.lastIndexOf(" AS "));
    return "MAX(" + size + "), SUM(" + size + ")";
  }

  /** A reservation for a scan that keeps no rows. */
  public static MemoryReservation reservation() {
    return new MemoryReservation(Long.MAX_VALUE, "The widest rows", "Leave out their long columns");
  }

  /** The end of the query. */
  public static String tail(Dialect dialect) {
    return ") dx_sizes" + Rewriting.allRows(dialect);
  }

  /**
   * Reserves room for the rows that the query measured, and returns their fetch size.
   *
   * @param atOnce whether the real driver will hold them all, and not only a batch
   */
  public static int reserve(
      ResultSet measured, Dialect dialect, MemoryReservation memory, boolean atOnce)
      throws SQLException {
    measured.next();
    long widest = Math.max(1, measured.getLong(1));
    int fetchSize = (int) Math.min(dialect.streamingFetchSize(), Math.max(1, BATCH_BYTES / widest));
    // One batch is read while the next arrives.
    long batches = atOnce ? Long.MAX_VALUE : 2 * widest * Math.max(1, fetchSize);
    memory.setBuffers(Math.min(measured.getLong(2), batches) + COPIES * widest);
    memory.hold(0);
    return fetchSize;
  }
}
