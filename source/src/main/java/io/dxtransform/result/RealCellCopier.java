package io.dxtransform.result;

import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Copies cells out of a real result. */
final class RealCellCopier {
  private RealCellCopier() {}

  static Value copy(ResultSet row, int column) throws SQLException {
    Object object;
    try {
      object = Locators.isCursor(row, column) ? row.getString(column) : row.getObject(column);
    } catch (SQLException e) {
      // Connector/J has text for a zero date, and no object.
      object = row.getString(column);
    }
    if (object instanceof Blob && !(object instanceof Clob)) {
      byte[] bytes = row.getBytes(column);
      return new Value(bytes, new String(bytes, StandardCharsets.UTF_8), DriverQuirks.of(row));
    }
    String text = row.getString(column);
    return new Value(
        object instanceof Clob ? text : JdbcValueGuard.guard(object), text, DriverQuirks.of(row));
  }
}
