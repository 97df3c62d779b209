package io.dxtransform.coverage;

import com.google.common.collect.Iterables;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.List;
import java.util.Locale;

/** Counts what a chain did to one column's values in a trial. NULL and empty text do not count. */
public final class SampledValues {
  /** Few fakes equal the value that they replace. */
  private static final int ONE_BY_CHANCE_IN = 10;

  private final boolean text;

  /**
   * Whether the last step makes up its result, which can then equal the raw value only by chance.
   */
  private final boolean madeUp;

  private int compared;
  private int unchanged;
  private int revealing;
  private int alike;

  /** For a column that was not tried. */
  SampledValues() {
    text = false;
    madeUp = false;
  }

  SampledValues(FieldType type, List<String> steps) {
    text = type.kind() == Kind.STRING || type.kind() == Kind.OTHER;
    madeUp = Iterables.getLast(steps, "").matches("dx_fake|dx_const");
  }

  void add(boolean isUnchanged, Remnant remnant) {
    compared++;
    if (!madeUp) {
      unchanged += isUnchanged ? 1 : 0;
      revealing += remnant == Remnant.PERSONAL_DATA ? 1 : 0;
      alike += remnant == Remnant.LIKENESS ? 1 : 0;
    }
  }

  public boolean isEmpty() {
    return compared == 0;
  }

  /** Rounding leaves some numbers and dates as they are, so of those it takes most. */
  public boolean staysUnchanged() {
    return unchanged > 0 && (text || unchanged * 2 > compared);
  }

  /** Whether something sensitive-looking that stood in a raw row is still in its result. */
  public boolean keepsSensitiveText() {
    return revealing > 0 || alike * ONE_BY_CHANCE_IN > compared;
  }

  /** Whether that is an e-mail address or a number, which is sensitive in any column. */
  public boolean keepsPersonalData() {
    return revealing > 0;
  }

  /** Why the column cannot count as masked; empty if it can. */
  String doubt() {
    if (staysUnchanged()) {
      return share(unchanged) + " came out unchanged";
    }
    return keepsSensitiveText() ? share(revealing + alike) + " kept sensitive-looking text" : "";
  }

  private String share(int count) {
    return String.format(Locale.ROOT, "%,d of %,d sampled values", count, compared);
  }
}
