package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY. A row holds the keys, the number of its grouping set, and then each aggregate's result.
 * Once the hash table is full, the rows of further groups are set aside, and each of those groups
 * is computed alone at the end.
 */
public final class HashAggregation implements Operator {
  /** About what an aggregate's state takes before it holds any value. */
  private static final int STATE_BYTES = 200;

  private final Operator input;
  private final int[] keys;
  private final List<BitSet> sets;
  private final List<Aggregator> aggregators;

  /** Such groups would outgrow the table after they were let in, so all are computed alone. */
  private final boolean groupsGrow;

  /** The keys are slots of the input, and each set lists positions among the keys. */
  public HashAggregation(
      Operator input, int[] keys, List<BitSet> sets, List<Aggregator> aggregators) {
    this.input = input;
    this.keys = keys.clone();
    this.sets = sets;
    this.aggregators = aggregators;
    this.groupsGrow = aggregators.stream().anyMatch(Aggregator::holdsEveryValue);
  }

  @Override
  public RowStream open(QueryContext context, ScanHints hints) throws SQLException {
    Table table = new Table(context);
    for (int set = 0; set < sets.size(); set++) {
      if (sets.get(set).isEmpty()) {
        table.find(set, Expr.NO_ROW, null);
      }
    }
    ScanHints narrowed =
        hints.unlimited().through(slot -> slot < keys.length && sets.size() == 1 ? keys[slot] : -1);
    RowsByKey overflow = new RowsByKey(context);
    input
        .open(context, narrowed)
        .drainTo(
            row -> {
              for (int set = 0; set < sets.size(); set++) {
                table.add(set, row, overflow);
              }
            });
    return overflow.after(table.results(), rows -> aggregateOverflow(rows, context));
  }

  /** Each row ends with the number of its grouping set. */
  private RowStream aggregateOverflow(RowStream rows, QueryContext context) throws SQLException {
    Table table = new Table(context);
    rows.drainTo(
        row ->
            table.add(((Long) Objects.requireNonNull(row[row.length - 1])).intValue(), row, null));
    return table.results();
  }

  /** A row of the result, and the states that fill it. */
  private static final class ResultRow {
    final @Nullable Object[] output;
    final Aggregator.Group[] states;

    ResultRow(@Nullable Object[] output, List<Aggregator> aggregators) {
      this.output = output;
      this.states =
          aggregators.stream()
              .map(aggregator -> aggregator.new Group())
              .toArray(Aggregator.Group[]::new);
    }
  }

  /** The groups in memory. */
  private final class Table {
    private final Map<Object, ResultRow> groups = new LinkedHashMap<>();
    private final QueryContext context;
    private final AggregateMemory memory;

    Table(QueryContext context) {
      this.context = context;
      this.memory = new AggregateMemory(context, true);
    }

    void add(int set, @Nullable Object[] row, @Nullable RowsByKey overflow) throws SQLException {
      ResultRow group = find(set, row, overflow);
      if (group != null) {
        for (Aggregator.Group state : group.states) {
          state.add(row, context, memory);
        }
      }
    }

    /** The row's group, or null if the row went to the overflow. */
    @Nullable ResultRow find(int set, @Nullable Object[] row, @Nullable RowsByKey overflow)
        throws SQLException {
      @Nullable Object[] output = new Object[keys.length + 1 + aggregators.size()];
      BitSet grouped = sets.get(set);
      for (int key = grouped.nextSetBit(0); key >= 0; key = grouped.nextSetBit(key + 1)) {
        output[key] = row[keys[key]];
      }
      output[keys.length] = (long) set;
      boolean singleKey = keys.length == 1 && sets.size() == 1 && output[0] != null;
      Object key =
          singleKey
              ? SqlValues.key(Objects.requireNonNull(output[0]))
              : SqlValues.key(output, keys.length + 1);
      ResultRow group = groups.get(key);
      if (group != null) {
        return group;
      }
      long bytes =
          QueryMemory.ENTRY + 2 * SqlValues.size(output) + (long) STATE_BYTES * aggregators.size();
      if (overflow == null) {
        memory.share.take(bytes);
      } else if (groupsGrow || !overflow.admitsKey(memory.share, bytes)) {
        overflow.add(key, ArrayUtils.add(row, output[keys.length]));
        return null;
      }
      group = new ResultRow(output, aggregators);
      groups.put(key, group);
      return group;
    }

    RowStream results() throws SQLException {
      memory.addDeferred();
      Iterator<ResultRow> rest = groups.values().iterator();
      RowStream results = () -> rest.hasNext() ? result(rest.next()) : null;
      return results.closing(memory.share);
    }

    private @Nullable Object[] result(ResultRow group) throws SQLException {
      context.checkRunning();
      for (int i = 0; i < group.states.length; i++) {
        group.output[keys.length + 1 + i] = group.states[i].result(context, memory);
      }
      return group.output;
    }
  }
}
