package io.dxtransform.calcite.run;

import io.dxtransform.calcite.function.Accumulator;
import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The memory of some groups' aggregates. DISTINCT values that find no room are set aside, and reach
 * their aggregates at the end.
 */
final class AggregateMemory {
  final QueryMemory.Share share;
  private final QueryContext context;
  private final boolean defers;
  private final List<Accumulator> waiting = new ArrayList<>();

  /** Each row holds an aggregate's arguments, and then its number among the waiting ones. */
  private @Nullable RowsByKey deferred;

  /** A window cannot defer values, since it needs a result for each row. */
  AggregateMemory(QueryContext context, boolean defers) {
    this.share = context.share();
    this.context = context;
    this.defers = defers;
  }

  /** Takes the memory to remember one more DISTINCT value, unless the value is to be deferred. */
  boolean admitsValue(long bytes) throws SQLException {
    if (defers) {
      return deferred == null && share.tryTake(bytes);
    }
    share.take(bytes);
    return true;
  }

  /** Returns the number under which an aggregate defers its values. */
  int register(Accumulator accumulator) {
    waiting.add(accumulator);
    return waiting.size() - 1;
  }

  void defer(int aggregate, @Nullable Object[] arguments) throws SQLException {
    @Nullable Object[] row = ArrayUtils.add(arguments, (Object) (long) aggregate);
    deferred = deferred == null ? new RowsByKey(context) : deferred;
    deferred.add(SqlValues.key(row, row.length), row);
  }

  /** Gives each deferred value to its aggregate, once. */
  void addDeferred() throws SQLException {
    if (deferred != null) {
      deferred.flatMap(group -> SetOperators.unseen(group, context, null)).drainTo(this::add);
    }
  }

  private void add(@Nullable Object[] row) throws SQLException {
    int aggregate = ((Long) Objects.requireNonNull(row[row.length - 1])).intValue();
    share.take(waiting.get(aggregate).add(RowStream.withoutLast(row)));
  }
}
