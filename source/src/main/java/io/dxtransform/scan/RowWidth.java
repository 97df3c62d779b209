package io.dxtransform.scan;

import io.dxtransform.database.Database;
import io.dxtransform.memory.MemoryReservation;
import java.sql.ResultSet;
import java.sql.SQLException;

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

  private static final long BATCH_BYTES = 2 << 20;

  /** The current row is also text in UTF-16, a step's output, and an escaped copy of that. */
  private static final int COPIES = 5;

  private RowWidth() {}

  /** A reservation for a scan that keeps no rows. */
  public static MemoryReservation reservation() {
    return new MemoryReservation(Long.MAX_VALUE, "The widest rows", "Leave out their long columns");
  }

  /**
   * Reserves room for the rows that the query measured, and returns their fetch size.
   *
   * @param atOnce whether the real driver will hold them all, and not only a batch
   */
  public static int reserve(
      ResultSet measured, Database database, MemoryReservation memory, boolean atOnce)
      throws SQLException {
    measured.next();
    long widest = Math.max(1, measured.getLong(1));
    int fetchSize =
        (int) Math.min(database.streamingFetchSize(), Math.max(1, BATCH_BYTES / widest));
    // One batch is read while the next arrives.
    long batches = atOnce ? Long.MAX_VALUE : 2 * widest * Math.max(1, fetchSize);
    memory.setBuffers(Math.min(measured.getLong(2), batches) + COPIES * widest);
    memory.hold(0);
    return fetchSize;
  }
}
