package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds buffered rows by key, in their order. A key that holds a NULL finds nothing. */
final class HashIndex {
  /** The bytes of one bucket. */
  private static final int BUCKET_BYTES = Integer.BYTES + Long.BYTES;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final List<@Nullable Object[]> rows;

  /** An open-addressing table of integer keys. Its twin holds each key's first row, plus 1. */
  private final long[] numbers;

  private final int[] firsts;

  /** The first row of any other key. A HashMap stays quick when many texts share a hash. */
  private final Map<Object, Integer> others = new HashMap<>();

  private final int[] following;

  HashIndex(RowBuffer buffer, List<Expr> keys, QueryContext context) throws SQLException {
    rows = buffer.rows();
    int buckets = Integer.highestOneBit(rows.size() + rows.size() / 2 + 1) * 2;
    buffer.take((long) BUCKET_BYTES * buckets + (long) Integer.BYTES * rows.size());
    numbers = new long[buckets];
    firsts = new int[buckets];
    following = new int[rows.size()];
    for (int i = rows.size() - 1; i >= 0; i--) {
      Object key = key(keys, rows.get(i), context);
      if (key instanceof Long) {
        int bucket = bucket((Long) key);
        following[i] = firsts[bucket] - 1;
        firsts[bucket] = i + 1;
        numbers[bucket] = (Long) key;
      } else if (key != null) {
        Integer later = others.put(key, i);
        following[i] = later == null ? -1 : later;
        buffer.take(later == null ? QueryMemory.ENTRY + SqlValues.size(rows.get(i)) : 0);
      }
    }
  }

  /** The number's bucket, or the free one that it would take. */
  private int bucket(long number) {
    int mask = firsts.length - 1;
    int bucket = (int) ((number * GOLDEN_RATIO) >>> Integer.SIZE) & mask;
    while (firsts[bucket] != 0 && numbers[bucket] != number) {
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  static @Nullable Object key(List<Expr> keys, @Nullable Object[] row, QueryContext context)
      throws SQLException {
    if (keys.size() == 1) {
      Object value = keys.get(0).eval(row, context);
      return value == null ? null : SqlValues.key(value);
    }
    List<@Nullable Object> key = SqlValues.key(Expr.evalAll(keys, row, context), keys.size());
    return key.contains(null) ? null : key;
  }

  /** The number of the first row with this key, or -1. */
  int first(@Nullable Object key) {
    return key instanceof Long ? firsts[bucket((Long) key)] - 1 : others.getOrDefault(key, -1);
  }

  /** The number of the next row with the same key, or -1. */
  int after(int row) {
    return following[row];
  }

  @Nullable Object[] row(int number) {
    return rows.get(number);
  }
}
