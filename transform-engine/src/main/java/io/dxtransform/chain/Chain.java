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

  /**
   * Whether a step is meant to write the field: it writes the column that it names, lists the field
   * under {@code writes}, or sets it in its script's text. A filter on the field does not count,
   * nor does a script or plugin that merely may write any field.
   */
  boolean hasOwnStep(int field);

  /** This chain, and then a step for each of these fields that sets it to NULL of its type. */
  Chain withNulls(BitSet fields);

  /**
   * The conditions of all {@code dx_where} steps, in file order. The caller must have the source
   * apply each before a row reaches a program, since no {@link Program} knows of them.
   */
  List<RowCondition> conditions();

  /** Each step's name and column, without any key or salt, for plans and reports. */
  List<String> steps();

  /** The steps that decide a row's fate, and those that the wanted fields depend on. */
  Program select(BitSet wanted);
}
