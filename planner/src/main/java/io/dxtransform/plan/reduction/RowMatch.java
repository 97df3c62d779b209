package io.dxtransform.plan.reduction;

/** Whether the source will find a condition true for a row. NULL counts as not true. */
public enum RowMatch {
  NO,
  MAYBE,
  YES;

  /** The match of the opposite test, on a cell that is not NULL. */
  RowMatch negatedIf(boolean negated) {
    return !negated || this == MAYBE ? this : this == YES ? NO : YES;
  }
}
