package io.dxtransform.database;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Rewriting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Transformed rows on their way back to the source, as the parameters of a query. A row is an array
 * of cells. The cell of a number, a date or a text is a String, as the source will read it.
 *
 * <p>A stage hands its rows over to the first SELECT that it is asked for, so it gives only one.
 */
public interface Stage {
  /** About how much memory cells take as objects, each with a reference or a wrapper of H2's. */
  static long bytesOf(@Nullable Object[] cells) {
    long bytes = 64L * cells.length;
    for (Object cell : cells) {
      if (cell instanceof String) {
        bytes += 2L * ((String) cell).length();
      } else if (cell instanceof byte[]) {
        bytes += ((byte[]) cell).length;
      } else if (cell instanceof Object[]) {
        bytes += bytesOf((Object[]) cell);
      }
    }
    return bytes;
  }

  /** The cell, for the column at an index, of a value fetched with {@link Rewriting#fetch}. */
  @Nullable Object cell(int index, ResultSet row, int position) throws SQLException;

  /** The cell of a value that a step wrote. */
  @Nullable Object cell(int index, Column value);

  /** Adds a row. The caller may use the array again. */
  void add(@Nullable Object[] cells) throws SQLException;

  /** Says that the last row has been added. */
  default void finish() throws SQLException {}

  /** About how much memory the rows take until they have been sent, apart from stored blocks. */
  long bytes();

  /** At least how many bytes the rows add to a statement, even if they are sent ahead. */
  default long leastStatementBytes() {
    return 0;
  }

  /** At most how many bytes the rows add to a statement, where the source limits its length. */
  default long statementBytes() {
    return leastStatementBytes();
  }

  /** Sends the rows to the source now if they would add more than this to the statement. */
  default boolean sendAheadIfOver(long bytes) throws SQLException {
    return false;
  }

  /** A SELECT of the rows under the columns' names. It adds a binding for each question mark. */
  String select(List<Binding> bindings) throws SQLException;

  /**
   * The same for a caller that speaks the source's protocol. On PostgreSQL it adds its parameters,
   * and numbers them from {@code $first} on. On MySQL it has none.
   */
  default String select(int first, List<WireParameter> parameters) throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** Whether the source may read the parameters only as the client fetches the result. */
  default boolean isReadLazily() {
    return false;
  }

  /** Frees what was sent ahead, once the statement has run. */
  default void release() throws SQLException {}
}
