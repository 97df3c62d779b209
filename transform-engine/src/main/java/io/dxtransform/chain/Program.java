package io.dxtransform.chain;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The part of a chain that one statement needs. Immutable, and shared between threads. */
public interface Program {
  /** The source fields that a run may read: the steps' inputs, and the key for the dirty log. */
  BitSet inputs();

  /** Whether any row can be filtered or dirty. */
  boolean losesRows();

  /** The steps that run, named as in {@link Chain#steps}. */
  List<String> steps();

  /** All of the program in SQL, given each source field's expression. */
  SqlForm sql(SqlWords words, IntFunction<String> column) throws NoSqlForm;

  /**
   * A condition that is false only for rows which the program would filter, never for a dirty one,
   * so a source may apply it before the program runs. Null if there is none.
   */
  @Nullable String unfiltered(SqlWords words, IntFunction<String> column);

  /** Starts a pass over rows. It is cheap, since every key lookup starts one. */
  Run start(Execution execution, Cells cells);
}
