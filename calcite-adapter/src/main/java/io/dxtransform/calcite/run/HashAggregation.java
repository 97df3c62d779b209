package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY. A row holds the keys, the number of its grouping set, and then each aggregate's result.
 */
public final class HashAggregation implements Operator {
  /** About what an aggregate's state takes before it holds any value. */
  private static final int STATE_BYTES = 200;

  private final Operator input;
  private final int[] keys;
  private final List<BitSet> sets;
  private final List<Aggregator> aggregators;

  /** The keys are slots of the input, and each set lists positions among the keys. */
  public HashAggregation(
      Operator input, int[] keys, List<BitSet> sets, List<Aggregator> aggregators) {
    this.input = input;
    this.keys = keys.clone();
    this.sets = sets;
    this.aggregators = aggregators;
  }

  @Override
  public RowStream open(QueryContext context, ScanHints hints) throws SQLException {
    RowBuffer result = new RowBuffer(context);
    Map<Object, Aggregator.Group[]> groups = new LinkedHashMap<>();
    for (int set = 0; set < sets.size(); set++) {
      if (sets.get(set).isEmpty()) {
        group(groups, set, Expr.NO_ROW, result);
      }
    }
    ScanHints narrowed =
        hints.unlimited().through(slot -> slot < keys.length && sets.size() == 1 ? keys[slot] : -1);
    try (RowStream rows = input.open(context, narrowed)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        for (int set = 0; set < sets.size(); set++) {
          for (Aggregator.Group state : group(groups, set, row, result)) {
            state.add(row, context, result);
          }
        }
      }
    }
    Iterator<@Nullable Object[]> results = result.rows().iterator();
    for (Aggregator.Group[] states : groups.values()) {
      context.checkRunning();
      @Nullable Object[] row = results.next();
      for (int i = 0; i < states.length; i++) {
        row[keys.length + 1 + i] = states[i].result(context, result);
      }
    }
    return result;
  }

  private Aggregator.Group[] group(
      Map<Object, Aggregator.Group[]> groups, int set, @Nullable Object[] row, RowBuffer result)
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
    Aggregator.Group[] states = groups.get(key);
    if (states == null) {
      result.add(output);
      result.take(
          QueryMemory.ENTRY + SqlValues.size(output) + (long) STATE_BYTES * aggregators.size());
      states =
          aggregators.stream()
              .map(aggregator -> aggregator.new Group())
              .toArray(Aggregator.Group[]::new);
      groups.put(key, states);
    }
    return states;
  }
}
