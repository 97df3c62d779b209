package io.dxtransform.step;

/** Runs a step on rows, for one thread at a time. */
public interface StepWorker {
  /**
   * Transforms the row. Whatever it throws makes the row dirty, and it has then written nothing.
   *
   * @return false to drop the row
   */
  boolean apply(Row row) throws Exception;

  /** The line of the script at which a failure arose, or 0. */
  default int lineOf(Throwable failure) {
    return 0;
  }

  default void close() {}
}
