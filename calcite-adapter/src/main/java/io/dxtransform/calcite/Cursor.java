package io.dxtransform.calcite;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One run of a query. */
public interface Cursor extends AutoCloseable {
  /** The next row's values as {@code getObject} returns them, or null at the end. */
  @Nullable Object @Nullable [] next() throws SQLException;

  /** Stops the run and the sources' statements. Any thread may call. */
  void cancel();

  @Override
  void close() throws SQLException;
}
