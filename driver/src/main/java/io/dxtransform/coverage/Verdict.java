package io.dxtransform.coverage;

import io.dxtransform.chain.ColumnTreatment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a user gets of one column, and why. It holds no value. */
public final class Verdict {
  static final Verdict RAW = new Verdict(Access.RAW, "");

  public final Access access;

  /** The names of the steps that may write the column, in order. */
  public final List<String> steps;

  /** What the access and the steps leave unsaid; may be empty. */
  public final String detail;

  public Verdict(Access access, String detail) {
    this(access, Collections.emptyList(), detail);
  }

  private Verdict(Access access, List<String> steps, String detail) {
    this.access = access;
    this.steps = steps;
    this.detail = detail;
  }

  /** The verdict on a column that a step adds. Code can copy any raw column into it. */
  static Verdict ofAdded(ColumnTreatment treatment) {
    return treatment.exposure() == ColumnTreatment.Exposure.MASKED
        ? new Verdict(
            Access.MAYBE_RAW, treatment.steps(), "added by " + String.join(", ", treatment.steps()))
        : RAW.then(treatment, new SampledValues());
  }

  /** The verdict once a chain has run on values that had this one. */
  Verdict then(ColumnTreatment treatment, SampledValues sample) {
    List<String> all = new ArrayList<>(steps);
    all.addAll(treatment.steps());
    String writers = String.join(", ", treatment.steps());
    switch (treatment.exposure()) {
      case HIDDEN:
        return new Verdict(Access.HIDDEN, "");
      case NULL:
        return new Verdict(Access.NULL, "");
      case MASKED:
        if (!sample.doubt().isEmpty()) {
          return new Verdict(Access.MAYBE_RAW, all, "after " + writers + ", " + sample.doubt());
        } else if (!treatment.mayLeaveValue() || !access.mayBeRaw()) {
          return new Verdict(Access.MASKED, all, "");
        }
        return sample.isEmpty()
            ? new Verdict(Access.MAYBE_RAW, all, writers + " can skip values, and none was tried")
            : new Verdict(Access.MASKED, all, "as far as the sample shows");
      default:
        return writers.isEmpty()
            ? this
            : new Verdict(
                Access.MAYBE_RAW, all, writers + " may write it, but is not declared to mask it");
    }
  }

  /** As a report words it: "masked by dx_mask", or "may be raw: computed from t.a". */
  @Override
  public String toString() {
    if (access == Access.MASKED) {
      return "masked by " + String.join(", ", steps) + (detail.isEmpty() ? "" : ", " + detail);
    } else if (access == Access.COMPUTED) {
      return detail;
    }
    return detail.isEmpty() ? access.label() : access.label() + ": " + detail;
  }
}
