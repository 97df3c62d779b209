package io.dxtransform.calcite.run;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a correlated subquery's table whose keys equal the outer row's. At first it may
 * query the source for each key. Once that has taken a quarter of a second in all, it reads the
 * whole input and indexes it.
 */
public final class CorrelatedLookup implements Operator {
  private static final long MAX_PUSHDOWN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Operator input;
  private final List<Expr> keys;
  private final List<Expr> outerKeys;
  private final int pushdownSlot;

  /** The pushdown slot is the first key's if the source can search by it, or else -1. */
  public CorrelatedLookup(Operator input, List<Expr> keys, List<Expr> outerKeys, int pushdownSlot) {
    this.input = input;
    this.keys = keys;
    this.outerKeys = outerKeys;
    this.pushdownSlot = pushdownSlot;
  }

  @Override
  public RowStream open(QueryContext context, ScanHints hints) throws SQLException {
    Object key = RowIndex.key(outerKeys, Expr.NO_ROW, context);
    if (key == null) {
      return () -> null;
    }
    Progress progress = context.once(this, Progress::new);
    if (pushdownSlot >= 0 && progress.spentNanos < MAX_PUSHDOWN_NANOS) {
      long start = System.nanoTime();
      Object first = Objects.requireNonNull(outerKeys.get(0).eval(Expr.NO_ROW, context));
      Operator matching =
          Operators.filter(input, (row, unused) -> key.equals(RowIndex.key(keys, row, context)));
      RowStream rows =
          RowBuffer.of(
              matching, context, ScanHints.ALL.with(pushdownSlot, Collections.singleton(first)));
      progress.spentNanos += System.nanoTime() - start;
      return rows;
    }
    if (progress.index == null) {
      progress.index = RowIndex.of(RowBuffer.of(input, context, ScanHints.ALL), keys, context);
    }
    return progress.index.find(key);
  }

  private static final class Progress {
    long spentNanos;
    @Nullable RowIndex index;
  }
}
