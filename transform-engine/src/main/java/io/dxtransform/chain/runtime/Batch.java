package io.dxtransform.chain.runtime;

import io.dxtransform.chain.metrics.Tally;
import java.util.Arrays;

/** One run's counts since it last published them. */
final class Batch {
  private static final int FILTERED = 0;
  private static final int DIRTY = 1;
  private static final int NANOS = 2;
  private static final int WIDTH = 3;

  int rows;

  private final Link[] links;
  private final long[] counts;

  Batch(Link[] links) {
    this.links = links;
    counts = new long[links.length * WIDTH];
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
  long addTo(Tally tally) {
    long filtered = 0;
    long dirty = 0;
    long nanos = 0;
    for (int step = 0; step < links.length; step++) {
      int at = step * WIDTH;
      tally
          .step(links[step].position)
          .add(
              rows - filtered - dirty,
              counts[at + FILTERED],
              counts[at + DIRTY],
              counts[at + NANOS]);
      filtered += counts[at + FILTERED];
      dirty += counts[at + DIRTY];
      nanos += counts[at + NANOS];
    }
    tally.table().add(rows, filtered, dirty, nanos);
    return rows - filtered - dirty;
  }

  void clear() {
    rows = 0;
    Arrays.fill(counts, 0);
  }
}
