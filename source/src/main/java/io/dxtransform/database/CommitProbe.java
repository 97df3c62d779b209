package io.dxtransform.database;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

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
  String mark(List<String> row);

  /** The same from a result. */
  default String markOf(ResultSet row) throws SQLException {
    List<String> cells = new ArrayList<>(2);
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      cells.add(row.getString(i));
    }
    return mark(cells);
  }
}
