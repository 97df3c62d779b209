package io.dxtransform.error;

import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;

/** An AutoCloseable that throws only SQLException. */
public interface SqlCloseable extends AutoCloseable {
  @Override
  void close() throws SQLException;

  /** Closes the last first, and all of them whatever fails. */
  static void closeAll(Collection<? extends AutoCloseable> resources) throws SQLException {
    SQLException failure = null;
    for (AutoCloseable resource : Lists.reverse(new ArrayList<>(resources))) {
      try {
        resource.close();
      } catch (Exception e) {
        failure = e instanceof SQLException ? (SQLException) e : new SQLException(e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
