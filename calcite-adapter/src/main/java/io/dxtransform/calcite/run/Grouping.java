package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.Values;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** GROUP BY. A row holds the keys, the number of its grouping set, and then each fold's result. */
public final class Grouping implements Operator {
  /** About what a fold's state takes before it holds any value. */
  private static final int STATE = 200;

  private final Operator input;
  private final int[] keys;
  private final List<BitSet> sets;
  private final List<Fold> folds;

  /** The keys are slots of the input, and each set lists positions among the keys. */
  public Grouping(Operator input, int[] keys, List<BitSet> sets, List<Fold> folds) {
    this.input = input;
    this.keys = keys.clone();
    this.sets = sets;
    this.folds = folds;
  }

  @Override
  public RowStream open(Context context, ScanHints demand) throws SQLException {
    Buffer result = new Buffer(context);
    Map<Object, Fold.State[]> groups = new LinkedHashMap<>();
    for (int set = 0; set < sets.size(); set++) {
      if (sets.get(set).isEmpty()) {
        group(groups, set, Expr.NO_ROW, result);
      }
    }
    ScanHints narrowed =
        demand
            .unlimited()
            .through(slot -> slot < keys.length && sets.size() == 1 ? keys[slot] : -1);
    try (RowStream rows = input.open(context, narrowed)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        for (int set = 0; set < sets.size(); set++) {
          for (Fold.State state : group(groups, set, row, result)) {
            state.add(row, context, result);
          }
        }
      }
    }
    Iterator<@Nullable Object[]> results = result.rows().iterator();
    for (Fold.State[] states : groups.values()) {
      context.checkRunning();
      @Nullable Object[] row = results.next();
      for (int i = 0; i < states.length; i++) {
        row[keys.length + 1 + i] = states[i].result(context, result);
      }
    }
    return result;
  }

  private Fold.State[] group(
      Map<Object, Fold.State[]> groups, int set, @Nullable Object[] row, Buffer result)
      throws SQLException {
    @Nullable Object[] head = new Object[keys.length + 1 + folds.size()];
    BitSet grouped = sets.get(set);
    for (int key = grouped.nextSetBit(0); key >= 0; key = grouped.nextSetBit(key + 1)) {
      head[key] = row[keys[key]];
    }
    head[keys.length] = (long) set;
    boolean lone = keys.length == 1 && sets.size() == 1 && head[0] != null;
    Object key =
        lone ? Values.key(Objects.requireNonNull(head[0])) : Values.key(head, keys.length + 1);
    Fold.State[] states = groups.get(key);
    if (states == null) {
      result.add(head);
      result.take(Memory.ENTRY + Values.size(head) + (long) STATE * folds.size());
      states = folds.stream().map(fold -> fold.new State()).toArray(Fold.State[]::new);
      groups.put(key, states);
    }
    return states;
  }
}
