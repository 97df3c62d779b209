package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of an IN list or subquery. As in SQL, a test gives true, false or unknown. */
public final class InSet {
  private final QueryContext context;
  private final List<Expr> columns = new ArrayList<>();
  private final RowIndex withoutNull;
  private final RowBuffer withNull;

  /** Reads and closes the rows. */
  public InSet(RowStream rows, int width, QueryContext context) throws SQLException {
    this.context = context;
    IntStream.range(0, width).forEach(slot -> columns.add((row, unused) -> row[slot]));
    RowBuffer complete = new RowBuffer(context);
    RowBuffer partial = new RowBuffer(context);
    SetOperators.distinct(rows, context)
        .drainTo(row -> (hasNull(row) ? partial : complete).add(row));
    withNull = partial;
    withoutNull = RowIndex.of(complete, columns, context);
  }

  private static boolean hasNull(@Nullable Object[] row) {
    return Arrays.asList(row).contains(null);
  }

  /** The same test as {@link #contains}, on rows that are searched only once. It closes them. */
  public static @Nullable Boolean search(RowStream all, @Nullable Object[] values)
      throws SQLException {
    boolean unknown = false;
    try (RowStream rows = all) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        if (mayEqual(values, row)) {
          if (!hasNull(values) && !hasNull(row)) {
            return true;
          }
          unknown = true;
        }
      }
    }
    return unknown ? null : Boolean.FALSE;
  }

  /** Null if NULLs leave it unknown. */
  public @Nullable Boolean contains(@Nullable Object[] values) throws SQLException {
    Object key = RowIndex.key(columns, values, context);
    if (withoutNull.find(key).next() != null) {
      return true;
    }
    for (int i = 0; i < withNull.size(); i++) {
      if (mayEqual(values, withNull.get(i))) {
        return null;
      }
    }
    for (int i = 0; key == null && i < withoutNull.size(); i++) {
      if (mayEqual(values, withoutNull.row(i))) {
        return null;
      }
    }
    return false;
  }

  private static boolean mayEqual(@Nullable Object[] values, @Nullable Object[] row) {
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      Object other = row[i];
      if (value != null && other != null && !SqlValues.key(value).equals(SqlValues.key(other))) {
        return false;
      }
    }
    return true;
  }

  /** The values of the first column without NULL, or null if they are too many for a source. */
  public @Nullable Collection<Object> values() throws SQLException {
    if (withoutNull instanceof SortedIndex || withoutNull.size() > HashJoin.MAX_KEYS) {
      return null;
    }
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < withoutNull.size(); i++) {
      values.add(Objects.requireNonNull(withoutNull.row(i)[0]));
    }
    return values;
  }
}
