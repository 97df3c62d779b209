package io.dxtransform.calcite.run;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value computed from a row. */
public interface Expr {
  /** The row of an expression that reads none. */
  @SuppressWarnings("MutablePublicArray") // It has no element to change.
  @Nullable Object[] NO_ROW = new Object[0];

  @Nullable Object eval(@Nullable Object[] row, QueryContext context) throws SQLException;

  default boolean holds(@Nullable Object[] row, QueryContext context) throws SQLException {
    return Boolean.TRUE.equals(eval(row, context));
  }

  static @Nullable Object[] evalAll(List<Expr> all, @Nullable Object[] row, QueryContext context)
      throws SQLException {
    @Nullable Object[] values = new Object[all.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = all.get(i).eval(row, context);
    }
    return values;
  }
}
