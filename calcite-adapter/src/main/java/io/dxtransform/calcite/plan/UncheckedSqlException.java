package io.dxtransform.calcite.plan;

import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Carries an SQLException through Calcite, whose interfaces allow none. */
public final class UncheckedSqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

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
    return new UncheckedSqlException(SqlState.refusalByCalcite(what));
  }
}
