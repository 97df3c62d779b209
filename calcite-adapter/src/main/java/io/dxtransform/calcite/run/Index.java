package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.Values;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds buffered rows by key, in their order. A key that holds a NULL finds nothing. */
final class Index {
  /** The bytes of one place in the table. */
  private static final int PLACE = 20;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final List<@Nullable Object[]> rows;

  /** An open hash table of the first row of each key, counted from 1. */
  private final int[] firsts;

  /** For each place in the table, a key that is a Long, or else its hash. */
  private final long[] numbers;

  /** For each place in the table, a key that is no Long. Null while all keys are. */
  private @Nullable Object @Nullable [] others;

  private final int[] following;

  Index(Buffer buffer, List<Expr> keys, Context context) throws SQLException {
    rows = buffer.rows();
    int places = Integer.highestOneBit(rows.size() + rows.size() / 2 + 1) * 2;
    buffer.take((long) PLACE * places + (long) Integer.BYTES * rows.size());
    firsts = new int[places];
    numbers = new long[places];
    following = new int[rows.size()];
    for (int i = rows.size() - 1; i >= 0; i--) {
      Object key = key(keys, rows.get(i), context);
      if (key != null) {
        int place = place(key);
        following[i] = firsts[place] - 1;
        firsts[place] = i + 1;
        numbers[place] = number(key);
        if (following[i] < 0 && !(key instanceof Long)) {
          others = others == null ? new Object[places] : others;
          others[place] = key;
          buffer.take(Memory.ENTRY + Values.size(rows.get(i)));
        }
      }
    }
  }

  private static long number(Object key) {
    return key instanceof Long ? (Long) key : key.hashCode();
  }

  /** The key's place, or the free one that it would take. */
  private int place(Object key) {
    long number = number(key);
    Object other = key instanceof Long ? null : key;
    int mask = firsts.length - 1;
    int place = (int) ((number * GOLDEN_RATIO) >>> Integer.SIZE) & mask;
    while (firsts[place] != 0
        && (numbers[place] != number
            || !Objects.equals(other, others == null ? null : others[place]))) {
      place = (place + 1) & mask;
    }
    return place;
  }

  static @Nullable Object key(List<Expr> keys, @Nullable Object[] row, Context context)
      throws SQLException {
    if (keys.size() == 1) {
      Object value = keys.get(0).eval(row, context);
      return value == null ? null : Values.key(value);
    }
    List<@Nullable Object> key = Values.key(Expr.evalAll(keys, row, context), keys.size());
    return key.contains(null) ? null : key;
  }

  /** The number of the first row with this key, or -1. */
  int first(@Nullable Object key) {
    return key == null ? -1 : firsts[place(key)] - 1;
  }

  /** The number of the next row with the same key, or -1. */
  int after(int row) {
    return following[row];
  }

  @Nullable Object[] row(int number) {
    return rows.get(number);
  }
}
