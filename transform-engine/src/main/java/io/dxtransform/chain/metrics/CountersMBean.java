package io.dxtransform.chain.metrics;

/** What a table's chain, or one step of it, has done in this JVM. */
public interface CountersMBean {
  /** The step's name and column, or the table's name. */
  String getName();

  long getRowsIn();

  long getRowsOut();

  long getRowsFiltered();

  long getRowsDirty();

  /** Estimated from a sample of the rows. */
  long getTimeNanos();
}
