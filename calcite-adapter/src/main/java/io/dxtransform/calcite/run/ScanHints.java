package io.dxtransform.calcite.run;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Tells an operator which rows its consumer will discard. It may fetch fewer, or ignore the hints.
 */
public final class ScanHints {
  public static final ScanHints ALL = new ScanHints(Collections.emptyMap(), Long.MAX_VALUE);

  private final Map<Integer, Collection<Object>> keys;
  private final long rows;

  private ScanHints(Map<Integer, Collection<Object>> keys, long rows) {
    this.keys = keys;
    this.rows = rows;
  }

  public static ScanHints first(long rows) {
    return new ScanHints(Collections.emptyMap(), rows);
  }

  /** By slot, the values that the consumer wants, as in {@code slot IN (values)}. */
  public Map<Integer, Collection<Object>> keys() {
    return keys;
  }

  /** How many rows will be read at most. */
  public long rows() {
    return rows;
  }

  /** These hints without the row limit, for the input of an operator that drops rows. */
  public ScanHints unlimited() {
    return new ScanHints(keys, Long.MAX_VALUE);
  }

  ScanHints with(int slot, Collection<Object> values) {
    Map<Integer, Collection<Object>> more = new HashMap<>(keys);
    more.merge(slot, values, (a, b) -> a.size() <= b.size() ? a : b);
    return new ScanHints(more, rows);
  }

  /** These hints for an input. The function gives the input's slot that each slot copies, or -1. */
  public ScanHints through(IntUnaryOperator origin) {
    ScanHints moved = first(rows);
    for (Map.Entry<Integer, Collection<Object>> key : keys.entrySet()) {
      int slot = origin.applyAsInt(key.getKey());
      moved = slot < 0 ? moved : moved.with(slot, key.getValue());
    }
    return moved;
  }
}
