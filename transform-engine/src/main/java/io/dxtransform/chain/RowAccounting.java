package io.dxtransform.chain;

/** One connection's account of its rows, and its handle on the dirty log. Safe across threads. */
public interface RowAccounting extends AutoCloseable {
  /** Starts a statement. It is cheap, since every key lookup starts one. */
  Execution begin();

  long rowsIn();

  long rowsOut();

  long rowsFiltered();

  long rowsDirty();

  /** Writes the summary log line and releases the log and the plugins. */
  @Override
  void close();
}
