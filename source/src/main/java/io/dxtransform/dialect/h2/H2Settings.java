package io.dxtransform.dialect.h2;

import io.dxtransform.database.Queries;
import io.dxtransform.database.SessionState;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An H2 session. */
final class H2Settings implements SessionState {
  private final Queries queries;
  private final boolean brackets;
  private final String firstZone;

  H2Settings(Queries queries) throws SQLException {
    this.queries = queries;
    firstZone = setting("TIME ZONE");
    brackets = setting("MODE").equalsIgnoreCase("MSSQLServer");
  }

  /** H2 has no read-only session. */
  @Override
  public void makeReadOnly() {}

  @Override
  public @Nullable String unreadable(String sql) {
    return brackets && sql.indexOf('[') >= 0 ? "square brackets quote names in this mode" : null;
  }

  @Override
  public String currentSchema() throws SQLException {
    return queries.text("SELECT CURRENT_SCHEMA");
  }

  @Override
  public boolean readsAsAtConnect() throws SQLException {
    return setting("TIME ZONE").equals(firstZone);
  }

  @Override
  public boolean hasDatabaseCollation() throws SQLException {
    return !setting("COLLATION").matches("|OFF");
  }

  private String setting(String name) throws SQLException {
    return queries.text(
        "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = ?", name);
  }
}
