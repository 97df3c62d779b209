package io.dxtransform.dialect;

import org.jspecify.annotations.Nullable;

/** A way to fetch a column for the steps, so that no setting of the session changes its value. */
public interface StepInput {
  /** The expression to select in place of the quoted column. */
  String select(String column);

  /** A condition that fails the query before its first row if the expression would not do. */
  default @Nullable String precondition() {
    return null;
  }
}
