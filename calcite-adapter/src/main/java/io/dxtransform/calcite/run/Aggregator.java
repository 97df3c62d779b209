package io.dxtransform.calcite.run;

import io.dxtransform.calcite.function.Accumulator;
import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of an aggregate function, with its DISTINCT, FILTER and ORDER BY. */
public final class Aggregator {
  private final Supplier<Accumulator> function;
  private final List<Expr> arguments;
  private final Expr filter;
  private final boolean distinct;
  private final @Nullable Comparator<@Nullable Object[]> order;

  public Aggregator(
      Supplier<Accumulator> function,
      List<Expr> arguments,
      Expr filter,
      boolean distinct,
      @Nullable Comparator<@Nullable Object[]> order) {
    this.function = function;
    this.arguments = arguments;
    this.filter = filter;
    this.distinct = distinct;
    this.order = order;
  }

  /** The call on one group or frame. */
  final class Group {
    private final Accumulator accumulator = function.get();
    private final Set<List<@Nullable Object>> seen =
        distinct ? new HashSet<>() : Collections.emptySet();
    private final List<@Nullable Object[]> unsorted =
        order == null ? Collections.emptyList() : new ArrayList<>();

    void add(@Nullable Object[] row, QueryContext context, RowBuffer account) throws SQLException {
      if (!filter.holds(row, context)) {
        return;
      }
      if (order == null) {
        feed(row, context, account);
      } else {
        account.take(SqlValues.size(row) + QueryMemory.ENTRY);
        unsorted.add(row);
      }
    }

    private void feed(@Nullable Object[] row, QueryContext context, RowBuffer account)
        throws SQLException {
      @Nullable Object[] values = Expr.evalAll(arguments, row, context);
      if (values.length > 0 && values[0] == null) {
        return;
      }
      if (distinct) {
        if (!seen.add(SqlValues.key(values, values.length))) {
          return;
        }
        account.take(SqlValues.size(values) + QueryMemory.ENTRY);
      }
      account.take(accumulator.add(values));
    }

    @Nullable Object result(QueryContext context, RowBuffer account) throws SQLException {
      if (order != null) {
        unsorted.sort(order);
        for (@Nullable Object[] row : unsorted) {
          feed(row, context, account);
        }
        unsorted.clear();
      }
      return accumulator.result();
    }
  }
}
