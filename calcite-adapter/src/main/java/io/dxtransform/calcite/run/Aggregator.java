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

  /** Whether a group's state holds all of its values, as that of STRING_AGG does. */
  boolean holdsEveryValue() {
    return order != null || function.get().holdsEveryValue();
  }

  /** The call on one group or frame. */
  final class Group {
    private final Accumulator accumulator = function.get();
    private final Set<List<@Nullable Object>> seen =
        distinct ? new HashSet<>() : Collections.emptySet();
    private final List<@Nullable Object[]> unsorted =
        order == null ? Collections.emptyList() : new ArrayList<>();

    /** Its number among the aggregates that have deferred values, or -1. */
    private int deferredAs = -1;

    void add(@Nullable Object[] row, QueryContext context, AggregateMemory memory)
        throws SQLException {
      if (!filter.holds(row, context)) {
        return;
      }
      if (order == null) {
        feed(row, context, memory);
      } else {
        memory.share.take(SqlValues.size(row) + QueryMemory.ENTRY);
        unsorted.add(row);
      }
    }

    private void feed(@Nullable Object[] row, QueryContext context, AggregateMemory memory)
        throws SQLException {
      @Nullable Object[] values = Expr.evalAll(arguments, row, context);
      if (values.length > 0 && values[0] == null) {
        return;
      }
      if (distinct) {
        List<@Nullable Object> key = SqlValues.key(values, values.length);
        long bytes = SqlValues.size(values) + QueryMemory.ENTRY;
        if (seen.contains(key)) {
          return;
        } else if (order != null) {
          // A deferred value would lose its place in the order.
          memory.share.take(bytes);
        } else if (!memory.admitsValue(bytes)) {
          deferredAs = deferredAs < 0 ? memory.register(accumulator) : deferredAs;
          memory.defer(deferredAs, values);
          return;
        }
        seen.add(key);
      }
      memory.share.take(accumulator.add(values));
    }

    @Nullable Object result(QueryContext context, AggregateMemory memory) throws SQLException {
      if (order != null) {
        unsorted.sort(order);
        for (@Nullable Object[] row : unsorted) {
          feed(row, context, memory);
        }
        unsorted.clear();
      }
      return accumulator.result();
    }
  }
}
