package io.dxtransform.database;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A cheap query that travels behind a statement, and tells whether anything has committed. If
 * nothing has, the catalog cannot have changed.
 */
public interface CommitProbe {
  /** The query. Its text is the same for as long as no transaction begins or ends. */
  String sql() throws SQLException;

  /**
   * From its one row: a mark that is equal to an earlier one only if nothing has committed in
   * between, or an empty one if the row cannot tell.
   */
  String mark(ResultSet row) throws SQLException;
}
