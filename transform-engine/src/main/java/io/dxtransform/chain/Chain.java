package io.dxtransform.chain;

import io.dxtransform.table.Field;
import java.util.BitSet;
import java.util.List;

/** The steps of one table, bound to its fields. Immutable, and shared between threads. */
public interface Chain {
  /**
   * The source's fields in their order, with the types that the steps leave them in, and then the
   * added ones. Hidden fields keep their place. All positions in this package count in this list.
   */
  List<Field> fields();

  /** Whether a step may write the field. Added and hidden fields count as changed. */
  boolean changes(int field);

  boolean hides(int field);

  /** Each step's name and column, without any key or salt, for plans and reports. */
  List<String> steps();

  /** The steps that decide a row's fate, and those that the wanted fields depend on. */
  Program select(BitSet wanted);
}
