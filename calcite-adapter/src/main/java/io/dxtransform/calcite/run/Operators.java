package io.dxtransform.calcite.run;

import com.google.common.math.LongMath;
import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** The operators that take a few lines each. */
public final class Operators {
  private Operators() {}

  public static Operator filter(Operator input, Expr condition) {
    return (context, hints) -> filter(input.open(context, hints.unlimited()), condition, context);
  }

  private static RowStream filter(RowStream rows, Expr condition, QueryContext context) {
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
    return (context, hints) -> {
      RowStream rows = input.open(context, hints.through(slot -> origins[slot]));
      RowStream projected =
          () -> {
            @Nullable Object[] row = rows.next();
            return row == null ? null : Expr.evalAll(values, row, context);
          };
      return projected.closing(rows);
    };
  }

  public static Operator values(List<List<Expr>> tuples) {
    return (context, hints) -> {
      Iterator<List<Expr>> rest = tuples.iterator();
      return () -> rest.hasNext() ? Expr.evalAll(rest.next(), Expr.NO_ROW, context) : null;
    };
  }

  /** The rows of each input in turn. */
  public static Operator concat(List<Operator> inputs) {
    return (context, hints) ->
        new RowStream() {
          private final Iterator<Operator> rest = inputs.iterator();
          private RowStream current = () -> null;

          @Override
          public @Nullable Object @Nullable [] next() throws SQLException {
            @Nullable Object[] row = current.next();
            while (row == null && rest.hasNext()) {
              current.close();
              current = rest.next().open(context, hints);
              row = current.next();
            }
            return row;
          }

          @Override
          public void close() throws SQLException {
            current.close();
          }
        };
  }

  public static Operator distinct(Operator input) {
    return (context, hints) -> {
      Set<List<@Nullable Object>> seen = new HashSet<>();
      RowBuffer account = new RowBuffer(context);
      Expr isNew =
          (row, unused) -> {
            boolean added = seen.add(SqlValues.key(row, row.length));
            account.take(added ? SqlValues.size(row) + QueryMemory.ENTRY : 0);
            return added;
          };
      return filter(input, isNew).open(context, hints).closing(account);
    };
  }

  /** INTERSECT ALL if the rows that match are wanted, otherwise EXCEPT ALL. */
  public static Operator intersectOrExcept(Operator left, Operator right, boolean wanted) {
    return (context, hints) -> {
      RowBuffer others = RowBuffer.of(right, context, hints.unlimited());
      Map<List<@Nullable Object>, Integer> counts = new HashMap<>();
      for (@Nullable Object[] row : others.rows()) {
        others.take(SqlValues.size(row) + QueryMemory.ENTRY);
        counts.merge(SqlValues.key(row, row.length), 1, Integer::sum);
      }
      Expr keep =
          (row, unused) -> {
            Integer rest = counts.computeIfPresent(SqlValues.key(row, row.length), (k, n) -> n - 1);
            return (rest != null && rest >= 0) == wanted;
          };
      return filter(left, keep).open(context, hints).closing(others);
    };
  }

  /** With a limit, it holds no more than twice the rows that will be read. */
  public static Operator sort(Operator input, Comparator<@Nullable Object[]> order) {
    return (context, hints) -> {
      RowBuffer sorted = new RowBuffer(context);
      long wanted = Math.min(hints.rows(), Integer.MAX_VALUE);
      try (RowStream rows = input.open(context, hints.unlimited())) {
        for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
          sorted.add(row);
          if (sorted.rows().size() > 2 * wanted + 16) {
            sorted.rows().sort(order);
            sorted.truncate((int) wanted);
          }
        }
      }
      sorted.rows().sort(order);
      return sorted;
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
      RowBuffer joined = new RowBuffer(context);
      Deque<@Nullable Object[]> ready = new ArrayDeque<>();
      RowStream rows =
          () -> {
            while (ready.isEmpty()) {
              joined.close();
              @Nullable Object[] row = lefts.next();
              if (row == null) {
                return null;
              }
              context.bind(variable, row);
              try (RowBuffer rights = RowBuffer.of(right, context, ScanHints.ALL)) {
                if (outer && rights.rows().isEmpty()) {
                  rights.add(new Object[rightWidth]);
                }
                for (@Nullable Object[] other : rights.rows()) {
                  joined.add(ArrayUtils.addAll(row, other));
                }
              }
              ready.addAll(joined.rows());
            }
            return ready.poll();
          };
      return rows.closing(lefts).closing(joined);
    };
  }
}
