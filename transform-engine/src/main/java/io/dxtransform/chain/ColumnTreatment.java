package io.dxtransform.chain;

import io.dxtransform.value.HexDigest;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** What a user gets of one column, for reports and for comparing the two ends of a join. */
public final class ColumnTreatment {
  /** A plain digest would let its reader try guesses at a key. */
  private static final String SALT = new BigInteger(256, new SecureRandom()).toString();

  private final Exposure exposure;
  private final List<ChainStep> steps;
  private final String fingerprint;
  private final boolean mayLeaveValue;

  /** How much of the source's value shows. */
  public enum Exposure {
    /**
     * No step is declared to mask it. A default, or code whose writes are unknown, may write it.
     */
    RAW,
    /** A step masks or adds it. */
    MASKED,
    /** It reads as NULL, because of {@code denyByDefault} or {@link Chain#withNulls}. */
    NULL,
    HIDDEN
  }

  /** The writers are the steps that may write the field. */
  ColumnTreatment(Chain chain, int field, List<ChainStep> writers) {
    boolean added = field >= chain.table.fields().size();
    if (chain.hides(field)) {
      exposure = Exposure.HIDDEN;
    } else if (writers.stream().anyMatch(step -> step.name.equals(ChainStep.NULL))) {
      exposure = Exposure.NULL;
    } else if (added || writers.stream().anyMatch(step -> step.masks.get(field))) {
      exposure = Exposure.MASKED;
    } else {
      exposure = Exposure.RAW;
    }
    steps = hasValues() ? writers : Collections.emptyList();
    mayLeaveValue =
        steps.stream()
            .filter(step -> step.masks.get(field))
            .allMatch(step -> step.bound.mayLeaveValue());
    StringBuilder text = new StringBuilder(exposure.name());
    for (ChainStep step : steps) {
      text.append('\n').append(step.signature).append(step.onError == OnError.NULL);
      if (step.effects.column() != field) {
        // One script can do different things to the columns that it writes.
        text.append(field).append(' ').append(chain.fields().get(field).name());
      }
    }
    fingerprint = new HexDigest("SHA-256", SALT, false).of(text.toString()).substring(0, 32);
  }

  private boolean hasValues() {
    return exposure == Exposure.RAW || exposure == Exposure.MASKED;
  }

  public Exposure exposure() {
    return exposure;
  }

  /** The names of the steps that may write the column, in order; none if it is NULL or hidden. */
  public List<String> steps() {
    return steps.stream().map(step -> step.name).collect(Collectors.toList());
  }

  /** Whether each step that masks the column may choose to leave a value as it is. */
  public boolean mayLeaveValue() {
    return mayLeaveValue;
  }

  /** Whether each step keeps different values different, well enough for a key. */
  public boolean suitsKeys() {
    return hasValues() && steps.stream().allMatch(step -> step.bound.suitsKeys());
  }

  /** Whether values are equal after the steps exactly if they were the same bytes before. */
  public boolean isOneToOne() {
    // Under "onError": "null", all the values on which a step throws become one.
    return hasValues()
        && steps.stream()
            .allMatch(
                step ->
                    step.bound.isOneToOne() && !(step.mayThrow && step.onError == OnError.NULL));
  }

  /**
   * Equal for two columns, of any tables, exactly if they go through the same steps with the same
   * parameters and keys. It reveals none of them, and is different in each JVM.
   */
  public String fingerprint() {
    return fingerprint;
  }
}
