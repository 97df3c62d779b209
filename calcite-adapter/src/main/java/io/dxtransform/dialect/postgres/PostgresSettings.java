package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Settings;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL session. */
final class PostgresSettings implements Settings {

  private final Queries queries;
  private @Nullable Boolean backslashEscapes;

  PostgresSettings(Queries queries) {
    this.queries = queries;
  }

  @Override
  public void makeReadOnly() throws SQLException {
    queries.run("SET default_transaction_read_only = on");
  }

  @Override
  public void forget() {
    backslashEscapes = null;
  }

  @Override
  public boolean backslashEscapes() throws SQLException {
    if (backslashEscapes == null) {
      backslashEscapes = queries.text("SHOW standard_conforming_strings").equals("off");
    }
    return backslashEscapes;
  }
}
