package io.dxtransform.database;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Rewriting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Transformed rows on their way back to the source, as the parameters of a query. */
public interface Stage {

  /** Adds, to the column at an index, a cell that was fetched with {@link Rewriting#fetch}. */
  void copy(int index, ResultSet row, int position) throws SQLException;

  /** Adds a value that a step wrote. */
  void put(int index, Column value);

  void endRow();

  /** About how much memory the rows take until they have been sent. */
  long bytes();

  /** At most how many bytes the rows add to a statement, where the source limits its length. */
  default long statementBytes() {
    return 0;
  }

  /** Sends the rows to the source now, so that the statement need only name them. */
  default void sendAhead() throws SQLException {}

  /**
   * A SELECT of the rows under the columns' names. It adds a binding for each of its parameters,
   * and hands the rows over to those, so it can be called only once.
   */
  String select(List<Binding> bindings) throws SQLException;

  /** Whether the source may read the parameters only as the client fetches the result. */
  default boolean isReadLazily() {
    return false;
  }

  /** Frees what was sent ahead, once the statement has run. */
  default void release() throws SQLException {}
}
