package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.memory.MemoryReservation;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the steps made of each row that one statement has met, by primary key. A join can give a row
 * many times, but a script must run on it once: it may not give the same again, and a dirty row is
 * logged and counted once.
 */
public final class SeenRows implements AutoCloseable {
  /** Stands for a row that was filtered or dirty. */
  static final @Nullable Column[] LOST = new Column[0];

  /** About what a map's entry and its key take, and what a value takes besides its content. */
  private static final int ENTRY_BYTES = 160;

  private static final int VALUE_BYTES = 64;

  private final Map<List<Object>, @Nullable Column[]> rows = new HashMap<>();

  /** Lost rows with a whole number for a key, 64 to an entry. A script may drop millions. */
  private final Map<List<Object>, Long> lostNumbers = new HashMap<>();

  private final MemoryReservation memory;
  private long bytes;

  public SeenRows(long maxMemory) {
    memory = new MemoryReservation(maxMemory, "The transformed rows of a join", "Lower the LIMIT");
  }

  /**
   * The row's values by field, {@link #LOST}, or null for a row that is new.
   *
   * @param key the table's index, and then the values of its key
   */
  @Nullable Column @Nullable [] get(List<Object> key) {
    boolean lost = isNumber(key) && (lostNumbers.getOrDefault(block(key), 0L) & bit(key)) != 0;
    return lost ? LOST : rows.get(key);
  }

  @SuppressWarnings("ReferenceEquality") // LOST is known by its identity.
  void put(List<Object> key, @Nullable Column[] values) throws SQLException {
    if (values == LOST && isNumber(key)) {
      long bits = lostNumbers.merge(block(key), bit(key), (old, added) -> old | added);
      bytes += bits == bit(key) ? ENTRY_BYTES : 0;
    } else {
      rows.put(key, values);
      bytes += ENTRY_BYTES + (long) Integer.BYTES * values.length;
      for (Column value : values) {
        bytes += value == null ? 0 : VALUE_BYTES + 2L * value.getByteSize();
      }
    }
    memory.hold(bytes);
  }

  private static boolean isNumber(List<Object> key) {
    return key.size() == 2 && key.get(1) instanceof BigInteger;
  }

  private static List<Object> block(List<Object> key) {
    return Arrays.asList(key.get(0), ((BigInteger) key.get(1)).shiftRight(6));
  }

  private static long bit(List<Object> key) {
    return 1L << (((BigInteger) key.get(1)).intValue() & 63);
  }

  /** Gives the memory back to the budget. The rows can still serve another try at the statement. */
  @Override
  public void close() {
    memory.close();
  }
}
