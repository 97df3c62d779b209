package io.dxtransform.database;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Sets one parameter, at whatever position it ends up. */
public interface Binding {
  void bind(PreparedStatement statement, int position) throws SQLException;
}
