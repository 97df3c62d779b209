package io.dxtransform.chain.metrics;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** Running totals. Runs add to them in batches. */
public final class Counters implements CountersMBean {
  private final String name;
  private final AtomicLong in = new AtomicLong();
  private final AtomicLong filtered = new AtomicLong();
  private final AtomicLong dirty = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();

  Counters(String name) {
    this.name = name;
  }

  public void add(long rowsIn, long rowsFiltered, long rowsDirty, long timeNanos) {
    add(in, rowsIn);
    add(filtered, rowsFiltered);
    add(dirty, rowsDirty);
    add(nanos, timeNanos);
  }

  private static void add(AtomicLong total, long amount) {
    if (amount != 0) {
      total.addAndGet(amount);
    }
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public long getRowsIn() {
    return in.get();
  }

  @Override
  public long getRowsOut() {
    long lost = filtered.get() + dirty.get();
    return in.get() - lost;
  }

  @Override
  public long getRowsFiltered() {
    return filtered.get();
  }

  @Override
  public long getRowsDirty() {
    return dirty.get();
  }

  @Override
  public long getTimeNanos() {
    return nanos.get();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s: %d in, %d out, %d filtered, %d dirty, %.1f ms",
        name,
        getRowsIn(),
        getRowsOut(),
        getRowsFiltered(),
        getRowsDirty(),
        getTimeNanos() / 1e6);
  }
}
