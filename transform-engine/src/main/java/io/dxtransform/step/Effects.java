package io.dxtransform.step;

import java.util.BitSet;
import java.util.Collections;
import java.util.Set;

/** What a step can do to a row, from which the chain decides whether a statement needs it. */
public final class Effects {
  private final BitSet reads;
  private final BitSet writes;
  private final BitSet knownWrites;
  private final int column;
  private final Set<Trait> traits;

  /** What a step may do besides reading and writing. */
  public enum Trait {
    DROPS,
    THROWS,
    /** It may leave a field that it writes as it was, without having read it. */
    SKIPS_WRITES
  }

  /** The column is the field that the step names, or -1. */
  public Effects(int column, BitSet reads, BitSet writes, Set<Trait> traits) {
    this(column, reads, writes, writes, traits);
  }

  /** For code that is allowed to write more fields than it is known to. */
  public Effects(int column, BitSet reads, BitSet writes, BitSet knownWrites, Set<Trait> traits) {
    this.knownWrites = knownWrites;
    this.column = column;
    this.reads = reads;
    this.writes = writes;
    this.traits = traits;
  }

  /** A step that computes a field from its own value. */
  public static Effects rewriting(int field, boolean throwing) {
    Set<Trait> traits = throwing ? Collections.singleton(Trait.THROWS) : Collections.emptySet();
    return new Effects(field, only(field), only(field), traits);
  }

  /** A step that sets a field whatever it held. */
  public static Effects overwriting(int field) {
    return new Effects(field, new BitSet(), only(field), Collections.emptySet());
  }

  public static Effects filtering(int field) {
    return new Effects(field, only(field), new BitSet(), Collections.singleton(Trait.DROPS));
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

  public BitSet writes() {
    return (BitSet) writes.clone();
  }

  /** Those of the writes that the rules or a script's text spell out. */
  public BitSet knownWrites() {
    return (BitSet) knownWrites.clone();
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
