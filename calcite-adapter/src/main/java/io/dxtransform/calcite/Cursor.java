package io.dxtransform.calcite;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One run of a query. */
public interface Cursor extends AutoCloseable {
  /** The next row, or null at the end. Values are those of {@code getObject}, or Instants. */
  @Nullable Object @Nullable [] next() throws SQLException;

  /** Stops the run and the sources' statements. Any thread may call. */
  void cancel();

  @Override
  void close() throws SQLException;
}
