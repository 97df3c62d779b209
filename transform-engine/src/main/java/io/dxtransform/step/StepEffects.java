package io.dxtransform.step;

import java.util.BitSet;
import java.util.Collections;
import java.util.Set;

/** What a step can do to a row, from which the chain decides whether a statement needs it. */
public final class StepEffects {
  private final BitSet reads;
  private final BitSet rawReads = new BitSet();
  private final BitSet writes;
  private final BitSet knownWrites;
  private final int column;
  private final Set<Behavior> behaviors;

  /** What a step may do besides reading and writing. */
  public enum Behavior {
    DROPS,
    THROWS,
    /** It may leave a field that it writes as it was, without having read it. */
    SKIPS_WRITES
  }

  /** The column is the field that the step names, or -1. */
  public StepEffects(int column, BitSet reads, BitSet writes, Set<Behavior> behaviors) {
    this(column, reads, writes, writes, behaviors);
  }

  /** For code that is allowed to write more fields than it is known to. */
  public StepEffects(
      int column, BitSet reads, BitSet writes, BitSet knownWrites, Set<Behavior> behaviors) {
    this.knownWrites = knownWrites;
    this.column = column;
    this.reads = reads;
    this.writes = writes;
    this.behaviors = behaviors;
  }

  /** A step that computes a field from its own value. */
  public static StepEffects rewriting(int field, boolean throwing) {
    Set<Behavior> behaviors =
        throwing ? Collections.singleton(Behavior.THROWS) : Collections.emptySet();
    return new StepEffects(field, only(field), only(field), behaviors);
  }

  /** A step that sets a field whatever it held. */
  public static StepEffects overwriting(int field) {
    return new StepEffects(field, new BitSet(), only(field), Collections.emptySet());
  }

  public static StepEffects filtering(int field) {
    return new StepEffects(field, only(field), new BitSet(), Collections.singleton(Behavior.DROPS));
  }

  /** The same effects, of a step that also reads the source's values of these fields. */
  public StepEffects readingRaw(BitSet fields) {
    StepEffects effects = new StepEffects(column, reads, writes, knownWrites, behaviors);
    effects.rawReads.or(fields);
    return effects;
  }

  public static BitSet only(int field) {
    BitSet fields = new BitSet();
    fields.set(field);
    return fields;
  }

  public int column() {
    return column;
  }

  public BitSet reads() {
    return (BitSet) reads.clone();
  }

  /** The fields whose source values the step reads, past any earlier step on them. */
  public BitSet rawReads() {
    return (BitSet) rawReads.clone();
  }

  public BitSet writes() {
    return (BitSet) writes.clone();
  }

  /** Those of the writes that the rules or a script's text spell out. */
  public BitSet knownWrites() {
    return (BitSet) knownWrites.clone();
  }

  public boolean has(Behavior behavior) {
    return behaviors.contains(behavior);
  }
}
