package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.value.QueryError;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Carries an SQLException through Calcite, whose interfaces allow none. */
public final class Unchecked extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Work that Calcite calls. */
  public interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  public Unchecked(SQLException cause) {
    super(cause.getMessage(), cause);
  }

  public static <T extends @Nullable Object> T call(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw new Unchecked(e);
    }
  }

  static Unchecked unsupported(String what) {
    return new Unchecked(QueryError.unsupported(what));
  }
}
