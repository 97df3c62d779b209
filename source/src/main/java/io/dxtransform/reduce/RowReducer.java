package io.dxtransform.reduce;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Stands before a stage, and passes on only the rows that its query may need. */
public interface RowReducer {
  /** Takes a row that surely meets the query's conditions. The caller may use the array again. */
  void add(@Nullable Object[] cells) throws SQLException;

  /** About how much memory the rows take that it holds back. */
  default long bytes() {
    return 0;
  }

  /** Passes on the rows that it holds back. */
  default void flush() throws SQLException {}
}
