package io.dxtransform.source;

import io.dxtransform.dialect.Connections;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.generic.GenericDialect;
import io.dxtransform.dialect.h2.H2Dialect;
import io.dxtransform.dialect.mysql.MysqlDialect;
import io.dxtransform.dialect.postgres.PostgresDialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** Picks the dialect of a connection's database. */
public final class Dialects {
  private Dialects() {}

  public static Dialect of(Connections connections) throws SQLException {
    Connection connection = connections.session();
    DatabaseMetaData meta = connection.getMetaData();
    switch (meta.getDatabaseProductName()) {
      case "PostgreSQL":
        return new PostgresDialect(connections);
      case "MySQL":
      case "MariaDB":
        return new MysqlDialect(connections);
      case "H2":
        return meta.getDatabaseMajorVersion() >= 2
            ? new H2Dialect(connection)
            : new GenericDialect(connection);
      default:
        return new GenericDialect(connection);
    }
  }
}
