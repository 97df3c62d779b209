package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.error.SqlCloseable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds rows by key, in their order. A key that holds a NULL finds nothing. */
interface RowIndex extends SqlCloseable {
  /** The rows of one key. */
  interface Matches extends RowStream {
    /** The number of the row that {@link #next} returned last. */
    int number();
  }

  /** Indexes the rows in memory if there is room, or else on disk. The index closes them. */
  static RowIndex of(RowBuffer rows, List<Expr> keys, QueryContext context) throws SQLException {
    RowIndex inMemory = HashIndex.tryBuild(rows, keys, context);
    return inMemory != null ? inMemory : new SortedIndex(rows, keys, context);
  }

  /** A row's key, or null if it holds a NULL. */
  static @Nullable Object key(List<Expr> keys, @Nullable Object[] row, QueryContext context)
      throws SQLException {
    if (keys.size() == 1) {
      Object value = keys.get(0).eval(row, context);
      return value == null ? null : SqlValues.key(value);
    }
    List<@Nullable Object> key = SqlValues.key(Expr.evalAll(keys, row, context), keys.size());
    return key.contains(null) ? null : key;
  }

  Matches find(@Nullable Object key) throws SQLException;

  int size();

  /** One of all the rows, which are numbered from 0 in any order. */
  @Nullable Object[] row(int number) throws SQLException;
}
