package io.dxtransform.calcite.run;

import io.dxtransform.error.SqlCloseable;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One pass over rows. Nobody changes a row once it is handed on. */
public interface RowStream extends SqlCloseable {
  /** The next row, or null at the end and after it. */
  @Nullable Object @Nullable [] next() throws SQLException;

  /** Frees what the pass holds. After a failure, the {@link QueryContext} does. */
  @Override
  default void close() throws SQLException {}

  /** These rows, with something to close after them. */
  default RowStream closing(SqlCloseable other) {
    RowStream rows = this;
    return new RowStream() {
      @Override
      public @Nullable Object @Nullable [] next() throws SQLException {
        return rows.next();
      }

      @Override
      public void close() throws SQLException {
        rows.close();
        other.close();
      }
    };
  }
}
