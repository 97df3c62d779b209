package io.dxtransform.coverage;

import java.util.Set;

/** One column of a table or view, with what one set of roles gets of it. */
public final class ColumnCoverage {
  public final QualifiedColumn name;
  public final boolean inView;
  public final Verdict verdict;
  public final SampledValues sample;

  /** Whether the rules mean to replace its stored value, whatever the sample shows. */
  public final boolean isReplaced;

  /**
   * The columns whose values the chains read to give this one, as far as they are known. That is
   * the column itself, unless it is in a view that is expanded.
   */
  public final Set<QualifiedColumn> origins;

  ColumnCoverage(
      QualifiedColumn name,
      boolean inView,
      Verdict verdict,
      SampledValues sample,
      boolean isReplaced,
      Set<QualifiedColumn> origins) {
    this.name = name;
    this.inView = inView;
    this.verdict = verdict;
    this.sample = sample;
    this.isReplaced = isReplaced;
    this.origins = origins;
  }
}
