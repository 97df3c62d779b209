package io.dxtransform.error;

import java.sql.SQLException;

/** Work that may fail as JDBC calls do. */
public interface SqlAction {
  void run() throws SQLException;
}
