package io.dxtransform.source;

import io.dxtransform.database.Connections;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.generic.GenericDatabase;
import io.dxtransform.dialect.h2.H2Database;
import io.dxtransform.dialect.h2.OldH2Database;
import io.dxtransform.dialect.mysql.MysqlDatabase;
import io.dxtransform.dialect.postgres.PostgresDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** Tells which kind of database a connection is to. A new kind gets its one line here. */
public final class Databases {
  private Databases() {}

  public static Database of(Connections connections) throws SQLException {
    Connection connection = connections.session();
    DatabaseMetaData meta = connection.getMetaData();
    switch (meta.getDatabaseProductName()) {
      case "PostgreSQL":
        return PostgresDatabase.of(connections);
      case "MySQL":
      case "MariaDB":
        return MysqlDatabase.of(connections);
      case "H2":
        return meta.getDatabaseMajorVersion() >= 2
            ? H2Database.of(connection)
            : new OldH2Database(connection);
      default:
        return new GenericDatabase(connection);
    }
  }
}
