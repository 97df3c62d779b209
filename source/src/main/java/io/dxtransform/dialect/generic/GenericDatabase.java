package io.dxtransform.dialect.generic;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.database.Database;
import io.dxtransform.database.SessionState;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A database of which we know only what JDBC tells. */
public class GenericDatabase extends Database implements SessionState {
  private final Dialect dialect;
  private final Catalog catalog;
  private final ValueCodec values = new GenericValues();

  public GenericDatabase(Connection connection) throws SQLException {
    super(connection);
    dialect = new GenericDialect(this, connection.getMetaData().getIdentifierQuoteString().trim());
    catalog = new GenericCatalog(dialect, connection);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public SessionState state() {
    return this;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public ValueCodec values() {
    return values;
  }

  @Override
  public void makeReadOnly() {
    try {
      connection.setReadOnly(true);
    } catch (SQLException e) {
      // JDBC makes this a hint, which some drivers take only in their URL.
      Logger.getLogger("io.dxtransform").log(Level.FINE, "The session stays writable", e);
    }
  }

  @Override
  public String currentSchema() throws SQLException {
    return Objects.toString(connection.getSchema(), "");
  }
}
