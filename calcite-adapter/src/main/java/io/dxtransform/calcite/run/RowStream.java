package io.dxtransform.calcite.run;

import io.dxtransform.error.SqlCloseable;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One pass over rows. Nobody changes a row once it is handed on. */
public interface RowStream extends SqlCloseable {
  /** Takes one row. */
  interface Sink {
    void accept(@Nullable Object[] row) throws SQLException;
  }

  /** Makes one row from another. */
  interface Mapper {
    @Nullable Object[] apply(@Nullable Object[] row) throws SQLException;
  }

  /** The rows of each part in turn, until there is no next part. Each is closed at its end. */
  static RowStream concat(SqlSupplier<@Nullable RowStream> parts) {
    return new RowStream() {
      private @Nullable RowStream current = () -> null;

      @Override
      public @Nullable Object @Nullable [] next() throws SQLException {
        while (current != null) {
          @Nullable Object[] row = current.next();
          if (row != null) {
            return row;
          }
          close();
          current = parts.run();
        }
        return null;
      }

      @Override
      public void close() throws SQLException {
        if (current != null) {
          current.close();
          current = null;
        }
      }
    };
  }

  /** A row without the value that an operator added for its own use. */
  static @Nullable Object[] withoutLast(@Nullable Object[] row) {
    return Arrays.copyOf(row, row.length - 1);
  }

  /** The next row, or null at the end and after it. */
  @Nullable Object @Nullable [] next() throws SQLException;

  /** Frees what the pass holds. After a failure, the {@link QueryContext} does. */
  @Override
  default void close() throws SQLException {}

  /** Hands on every row, and closes the pass. */
  default void drainTo(Sink sink) throws SQLException {
    try (RowStream rows = this) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        sink.accept(row);
      }
    }
  }

  default RowStream map(Mapper mapper) {
    RowStream mapped =
        () -> {
          @Nullable Object[] row = next();
          return row == null ? null : mapper.apply(row);
        };
    return mapped.closing(this);
  }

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
