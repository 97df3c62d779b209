package io.dxtransform.dialect.generic;

import io.dxtransform.database.Database;
import io.dxtransform.database.SessionState;
import io.dxtransform.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A database of which we know only what JDBC tells. */
public class GenericDatabase extends Database {
  public GenericDatabase(Connection connection) throws SQLException {
    this(connection, new Settings(connection));
  }

  private GenericDatabase(Connection connection, SessionState settings) throws SQLException {
    this(
        connection,
        settings,
        new GenericDialect(settings, connection.getMetaData().getIdentifierQuoteString().trim()));
  }

  private GenericDatabase(Connection connection, SessionState settings, Dialect dialect)
      throws SQLException {
    super(
        connection,
        settings,
        dialect,
        new GenericCatalog(dialect, connection),
        new GenericValues());
  }

  private static final class Settings implements SessionState {
    private final Connection connection;

    Settings(Connection connection) {
      this.connection = connection;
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
}
