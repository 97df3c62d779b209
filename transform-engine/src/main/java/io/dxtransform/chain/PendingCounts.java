package io.dxtransform.chain;

import io.dxtransform.chain.metrics.TableCounters;
import java.util.Arrays;

/** One run's counts since it last published them. */
final class PendingCounts {
  private static final int FILTERED = 0;
  private static final int DIRTY = 1;
  private static final int NANOS = 2;
  private static final int WIDTH = 3;

  int rows;

  private final ChainStep[] steps;
  private final long[] counts;

  PendingCounts(ChainStep[] steps) {
    this.steps = steps;
    counts = new long[steps.length * WIDTH];
  }

  void filtered(int step) {
    rows++;
    counts[step * WIDTH + FILTERED]++;
  }

  void dirty(int step) {
    rows++;
    counts[step * WIDTH + DIRTY]++;
  }

  void spent(int step, long nanos) {
    counts[step * WIDTH + NANOS] += nanos;
  }

  /** Returns the number of rows kept. */
  long addTo(TableCounters counters) {
    long filtered = 0;
    long dirty = 0;
    long nanos = 0;
    for (int step = 0; step < steps.length; step++) {
      int at = step * WIDTH;
      counters
          .step(steps[step].position)
          .add(
              rows - filtered - dirty,
              counts[at + FILTERED],
              counts[at + DIRTY],
              counts[at + NANOS]);
      filtered += counts[at + FILTERED];
      dirty += counts[at + DIRTY];
      nanos += counts[at + NANOS];
    }
    counters.table().add(rows, filtered, dirty, nanos);
    return rows - filtered - dirty;
  }

  void clear() {
    rows = 0;
    Arrays.fill(counts, 0);
  }
}
