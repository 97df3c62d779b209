package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.Values;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds buffered rows by key, in their order. A key that holds a NULL finds nothing. */
final class Index {
  private final List<@Nullable Object[]> rows;
  private final Map<Object, Integer> firsts = new HashMap<>();
  private final int[] following;

  Index(Buffer buffer, List<Expr> keys, Context context) throws SQLException {
    rows = buffer.rows();
    following = new int[rows.size()];
    for (int i = rows.size() - 1; i >= 0; i--) {
      Object key = key(keys, rows.get(i), context);
      if (key != null) {
        Integer later = firsts.put(key, i);
        following[i] = later == null ? -1 : later;
        if (later == null) {
          buffer.take(Memory.ENTRY + (key instanceof Long ? 0 : Values.size(rows.get(i))));
        }
      }
    }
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
    Integer first = key == null ? null : firsts.get(key);
    return first == null ? -1 : first;
  }

  /** The number of the next row with the same key, or -1. */
  int after(int row) {
    return following[row];
  }

  @Nullable Object[] row(int number) {
    return rows.get(number);
  }
}
