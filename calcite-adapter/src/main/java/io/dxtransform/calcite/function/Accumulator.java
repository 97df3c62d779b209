package io.dxtransform.calcite.function;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Computes an aggregate over the rows of one group or window frame. */
public interface Accumulator {
  /**
   * Takes a row's arguments, of which the first is not NULL.
   *
   * @return by how many bytes the accumulator grew
   */
  long add(@Nullable Object[] arguments) throws SQLException;

  /** Whether it grows with each value. */
  default boolean holdsEveryValue() {
    return false;
  }

  /** The result so far. */
  @Nullable Object result() throws SQLException;
}
