package io.dxtransform.calcite.run;

import com.google.common.math.LongMath;
import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** The operators that take a few lines each. */
public final class Operators {
  private Operators() {}

  public static Operator filter(Operator input, Expr condition) {
    return (context, hints) -> filter(input.open(context, hints.unlimited()), condition, context);
  }

  static RowStream filter(RowStream rows, Expr condition, QueryContext context) {
    RowStream kept =
        () -> {
          @Nullable Object[] row = rows.next();
          while (row != null && !condition.holds(row, context)) {
            row = rows.next();
          }
          return row;
        };
    return kept.closing(rows);
  }

  public static Operator project(Operator input, List<Expr> values) {
    return project(input, values, IntStream.range(0, values.size()).map(slot -> -1).toArray());
  }

  /** The origins give, for each value, the input's slot that it copies, or a negative number. */
  public static Operator project(Operator input, List<Expr> values, int[] origins) {
    return (context, hints) ->
        input
            .open(context, hints.through(slot -> origins[slot]))
            .map(row -> Expr.evalAll(values, row, context));
  }

  public static Operator values(List<List<Expr>> tuples) {
    return (context, hints) -> {
      Iterator<List<Expr>> rest = tuples.iterator();
      return () -> rest.hasNext() ? Expr.evalAll(rest.next(), Expr.NO_ROW, context) : null;
    };
  }

  /** The rows of each input in turn. */
  public static Operator concat(List<Operator> inputs) {
    return (context, hints) -> {
      Iterator<Operator> rest = inputs.iterator();
      return RowStream.concat(() -> rest.hasNext() ? rest.next().open(context, hints) : null);
    };
  }

  public static Operator sort(Operator input, Comparator<@Nullable Object[]> order) {
    return (context, hints) -> {
      Sorter sorter = new Sorter(order, hints.rows(), context);
      input.open(context, hints.unlimited()).drainTo(sorter::add);
      return sorter.sorted();
    };
  }

  /** Orders rows by one slot. */
  public static Comparator<@Nullable Object[]> by(int slot, boolean descending, boolean nullFirst) {
    return (a, b) -> {
      Object left = a[slot];
      Object right = b[slot];
      if (left == null || right == null) {
        return Boolean.compare(left == null, right == null) * (nullFirst ? -1 : 1);
      }
      return descending ? SqlValues.compare(right, left) : SqlValues.compare(left, right);
    };
  }

  /** A bound that is NULL is no bound. */
  public static Operator limit(Operator input, Expr offset, Expr fetch) {
    return (context, hints) -> {
      long skipped = count(offset, context, 0);
      long end = LongMath.saturatedAdd(skipped, count(fetch, context, Long.MAX_VALUE));
      if (end == skipped) {
        return () -> null;
      }
      RowStream rows = input.open(context, ScanHints.first(end));
      long[] read = {0};
      RowStream limited =
          () -> {
            while (read[0] < end) {
              @Nullable Object[] row = rows.next();
              if (++read[0] > skipped || row == null) {
                return row;
              }
            }
            return null;
          };
      return limited.closing(rows);
    };
  }

  private static long count(Expr bound, QueryContext context, long absent) throws SQLException {
    Long count = (Long) bound.eval(Expr.NO_ROW, context);
    if (count != null && count < 0) {
      throw SqlState.BAD_ARGUMENT.error("LIMIT and OFFSET must not be negative.");
    }
    return count == null ? absent : count;
  }

  /** A lateral join: the right input runs once for each row of the left, and can read that row. */
  public static Operator lateral(
      Operator left, Operator right, int variable, int rightWidth, boolean outer) {
    return (context, hints) -> {
      RowStream lefts = left.open(context, ScanHints.ALL);
      SqlSupplier<@Nullable RowStream> nextJoined =
          () -> {
            @Nullable Object[] row = lefts.next();
            if (row == null) {
              return null;
            }
            context.bind(variable, row);
            // They are read at once, while the variable is still bound to this row.
            RowBuffer rights = RowBuffer.of(right, context, ScanHints.ALL);
            if (outer && rights.size() == 0) {
              rights.add(new Object[rightWidth]);
            }
            return rights.map(other -> ArrayUtils.addAll(row, other));
          };
      return RowStream.concat(nextJoined).closing(lefts);
    };
  }
}
