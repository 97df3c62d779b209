package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.value.QueryError;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Carries an SQLException through Calcite, whose interfaces allow none. */
public final class UncheckedSqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Code that runs inside a callback from Calcite. */
  public interface SqlSupplier<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  public UncheckedSqlException(SQLException cause) {
    super(cause.getMessage(), cause);
  }

  public static <T extends @Nullable Object> T call(SqlSupplier<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw new UncheckedSqlException(e);
    }
  }

  static UncheckedSqlException unsupported(String what) {
    return new UncheckedSqlException(QueryError.unsupported(what));
  }
}
