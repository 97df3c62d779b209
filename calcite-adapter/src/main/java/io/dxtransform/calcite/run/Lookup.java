package io.dxtransform.calcite.run;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of an input whose keys have the values that an outer query's row asks for. It
 * reads the input once for the whole run, unless asking the source for each key has so far been
 * quick.
 */
public final class Lookup implements Operator {
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Operator input;
  private final List<Expr> keys;
  private final List<Expr> asked;
  private final int searched;

  /** The searched slot is that of the first key if the source can find it, or else -1. */
  public Lookup(Operator input, List<Expr> keys, List<Expr> asked, int searched) {
    this.input = input;
    this.keys = keys;
    this.asked = asked;
    this.searched = searched;
  }

  @Override
  public RowStream open(Context context, ScanHints demand) throws SQLException {
    Object key = Index.key(asked, Expr.NO_ROW, context);
    if (key == null) {
      return () -> null;
    }
    State state = context.once(this, State::new);
    if (searched >= 0 && state.spentNanos < PATIENCE_NANOS) {
      long start = System.nanoTime();
      Object first = Objects.requireNonNull(asked.get(0).eval(Expr.NO_ROW, context));
      Operator matching =
          Operators.filter(input, (row, unused) -> key.equals(Index.key(keys, row, context)));
      RowStream rows =
          Buffer.of(matching, context, ScanHints.ALL.with(searched, Collections.singleton(first)));
      state.spentNanos += System.nanoTime() - start;
      return rows;
    }
    if (state.index == null) {
      state.index = new Index(Buffer.of(input, context, ScanHints.ALL), keys, context);
    }
    Index index = state.index;
    int[] next = {index.first(key)};
    return () -> {
      context.checkRunning();
      int found = next[0];
      next[0] = found < 0 ? found : index.after(found);
      return found < 0 ? null : index.row(found);
    };
  }

  private static final class State {
    long spentNanos;
    @Nullable Index index;
  }
}
