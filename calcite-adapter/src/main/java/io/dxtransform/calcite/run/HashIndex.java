package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An index of rows in memory. */
final class HashIndex implements RowIndex {
  /** The bytes of one bucket. */
  private static final int BUCKET_BYTES = Integer.BYTES + Long.BYTES;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final RowBuffer buffer;
  private final List<@Nullable Object[]> rows;
  private final QueryContext context;

  /** An open-addressing table of integer keys. Its twin holds each key's first row, plus 1. */
  private final long[] numbers;

  private final int[] firsts;

  /** The first row of any other key. A HashMap stays quick when many texts share a hash. */
  private final Map<Object, Integer> others = new HashMap<>();

  private final int[] following;

  private HashIndex(
      RowBuffer buffer, List<@Nullable Object[]> rows, int buckets, QueryContext context) {
    this.buffer = buffer;
    this.rows = rows;
    this.context = context;
    numbers = new long[buckets];
    firsts = new int[buckets];
    following = new int[rows.size()];
  }

  /** Null if the rows or their index do not fit in memory. */
  static @Nullable HashIndex tryBuild(RowBuffer buffer, List<Expr> keys, QueryContext context)
      throws SQLException {
    List<@Nullable Object[]> rows = buffer.inMemory();
    int size = buffer.size();
    int buckets = Integer.highestOneBit(size + size / 2 + 1) * 2;
    if (rows == null
        || !buffer.tryTake((long) BUCKET_BYTES * buckets + (long) Integer.BYTES * size)) {
      return null;
    }
    HashIndex index = new HashIndex(buffer, rows, buckets, context);
    for (int i = size - 1; i >= 0; i--) {
      if (!index.tryAdd(RowIndex.key(keys, rows.get(i), context), i)) {
        return null;
      }
    }
    return index;
  }

  /** Puts a row before the others of its key. */
  private boolean tryAdd(@Nullable Object key, int row) throws SQLException {
    if (key instanceof Long) {
      int bucket = bucket((Long) key);
      following[row] = firsts[bucket] - 1;
      firsts[bucket] = row + 1;
      numbers[bucket] = (Long) key;
    } else if (key != null) {
      Integer later = others.put(key, row);
      following[row] = later == null ? -1 : later;
      return later != null || buffer.tryTake(QueryMemory.ENTRY + SqlValues.size(rows.get(row)));
    }
    return true;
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

  @Override
  public Matches find(@Nullable Object key) {
    int first = key instanceof Long ? firsts[bucket((Long) key)] - 1 : others.getOrDefault(key, -1);
    return new Matches() {
      private int current = -1;
      private int next = first;

      @Override
      public @Nullable Object @Nullable [] next() throws SQLException {
        if (next < 0) {
          return null;
        }
        context.checkRunning();
        current = next;
        next = following[current];
        return rows.get(current);
      }

      @Override
      public int number() {
        return current;
      }
    };
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public @Nullable Object[] row(int number) {
    return rows.get(number);
  }

  @Override
  public void close() {
    others.clear();
    buffer.close();
  }
}
