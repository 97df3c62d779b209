package io.dxtransform.step.usercode;

import org.jspecify.annotations.Nullable;

/** One instance of a script or plugin, used by one thread at a time. */
public interface Evaluator {
  /** Returns a Record, or null to drop the row. Anything else makes the row dirty. */
  @Nullable Object evaluate(RecordView record) throws Exception;

  /** The line of the script at which a failure arose, or 0. */
  default int lineOf(Throwable failure) {
    return 0;
  }

  /** Releases what the instance holds. It is not used again. */
  default void destroy() {}
}
