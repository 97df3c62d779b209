package io.dxtransform.error;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Work that gives a value, and may fail as JDBC calls do. */
public interface SqlSupplier<T extends @Nullable Object> {
  T run() throws SQLException;
}
