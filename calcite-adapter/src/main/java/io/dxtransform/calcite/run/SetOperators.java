package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * DISTINCT, INTERSECT and EXCEPT. Rows stream past a hash table. Once it is full, the rows of
 * further keys are set aside, and come last.
 */
public final class SetOperators {
  private SetOperators() {}

  public static Operator distinct(Operator input) {
    return (context, hints) -> distinct(input.open(context, hints.unlimited()), context);
  }

  static RowStream distinct(RowStream rows, QueryContext context) {
    RowsByKey overflow = new RowsByKey(context);
    return overflow.after(unseen(rows, context, overflow), group -> unseen(group, context, null));
  }

  /** The first of each set of equal rows. Rows that have few keys need no overflow. */
  static RowStream unseen(RowStream rows, QueryContext context, @Nullable RowsByKey overflow) {
    Set<List<@Nullable Object>> seen = new HashSet<>();
    QueryMemory.Share share = context.share();
    Expr isNew =
        (row, unused) -> {
          List<@Nullable Object> key = SqlValues.key(row, row.length);
          if (seen.contains(key)) {
            return false;
          } else if (overflow == null
              || overflow.admitsKey(share, SqlValues.size(row) + QueryMemory.ENTRY)) {
            return seen.add(key);
          }
          overflow.add(key, row);
          return false;
        };
    return Operators.filter(rows, isNew, context).closing(share);
  }

  /** INTERSECT ALL if the rows that match are wanted, otherwise EXCEPT ALL. */
  public static Operator intersectOrExcept(Operator left, Operator right, boolean wanted) {
    Operator both = Operators.concat(Arrays.asList(marked(right, true), marked(left, false)));
    return (context, hints) -> {
      RowsByKey overflow = new RowsByKey(context);
      RowStream rows = both.open(context, hints.unlimited());
      return overflow
          .after(
              match(rows, wanted, context, overflow), group -> match(group, wanted, context, null))
          .map(RowStream::withoutLast);
    };
  }

  private static Operator marked(Operator input, boolean isRight) {
    return (context, hints) ->
        input.open(context, hints).map(row -> ArrayUtils.add(row, (Object) isRight));
  }

  /** Counts the right input's rows, which come first, and lets each match one row of the left. */
  private static RowStream match(
      RowStream rows, boolean wanted, QueryContext context, @Nullable RowsByKey overflow) {
    Map<List<@Nullable Object>, long[]> unmatched = new HashMap<>();
    QueryMemory.Share share = context.share();
    Expr keep =
        (row, unused) -> {
          boolean isRight = Boolean.TRUE.equals(row[row.length - 1]);
          List<@Nullable Object> key = SqlValues.key(row, row.length - 1);
          long[] count = unmatched.get(key);
          if (count != null && isRight) {
            count[0]++;
          } else if (count != null) {
            return (count[0]-- > 0) == wanted;
          } else if (!isRight && (overflow == null || overflow.isEmpty())) {
            return !wanted;
          } else if (overflow == null
              || overflow.admitsKey(share, SqlValues.size(row) + QueryMemory.ENTRY)) {
            unmatched.put(key, new long[] {1});
          } else {
            overflow.add(key, row);
          }
          return false;
        };
    return Operators.filter(rows, keep, context).closing(share);
  }
}
