package io.dxtransform.coverage;

import java.util.Locale;

/** Counts what a chain did to one column's values in a trial. NULL and empty text do not count. */
public final class SampledValues {
  private int compared;
  private int unchanged;
  private int revealing;
  private boolean text;

  void add(boolean isText, boolean isUnchanged, boolean isRevealing) {
    text = isText;
    compared++;
    unchanged += isUnchanged ? 1 : 0;
    revealing += isRevealing ? 1 : 0;
  }

  public boolean isEmpty() {
    return compared == 0;
  }

  /** Rounding leaves some numbers and dates as they are, so of those it takes all. */
  public boolean staysUnchanged() {
    return unchanged > 0 && (text || unchanged == compared);
  }

  /** Whether something sensitive-looking that stood in a raw value is still in its result. */
  public boolean keepsSensitiveText() {
    return revealing > 0;
  }

  /** Why the column cannot count as masked; empty if it can. */
  String doubt() {
    if (staysUnchanged()) {
      return share(unchanged) + " came out unchanged";
    }
    return keepsSensitiveText() ? share(revealing) + " kept sensitive-looking text" : "";
  }

  private String share(int count) {
    return String.format(Locale.ROOT, "%,d of %,d sampled values", count, compared);
  }
}
