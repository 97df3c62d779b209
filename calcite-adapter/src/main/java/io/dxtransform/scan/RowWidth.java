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
 * SELECT MAX(COALESCE(LENGTH(note), 0)), COUNT(*) FROM t WHERE id &lt; 9
 * </pre>
 */
public final class RowWidth {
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
    StringJoiner sum = new StringJoiner(" + ", "MAX(", "), COUNT(*)");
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

  /** Reserves room for rows as {@link #selectList} measured them, and returns their fetch size. */
  public static int reserve(ResultSet measured, Dialect dialect, MemoryReservation memory)
      throws SQLException {
    measured.next();
    long widest = Math.max(1, measured.getLong(1));
    int fetchSize = (int) Math.min(dialect.streamingFetchSize(), Math.max(1, BATCH_BYTES / widest));
    // One batch is read while the next arrives.
    long buffered = Math.min(measured.getLong(2), 2L * Math.max(1, fetchSize));
    memory.setBuffers((buffered + COPIES) * widest);
    memory.hold(0);
    return fetchSize;
  }
}
