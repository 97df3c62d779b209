package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.database.CommitProbe;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Database;
import io.dxtransform.database.Queries;
import io.dxtransform.database.SessionState;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** PostgreSQL through pgjdbc. */
public final class PostgresDatabase extends Database {
  private final PostgresSettings settings;
  private final Dialect dialect;
  private final CatalogReader reader;
  private final Catalog catalog;
  private final ValueCodec values;

  public PostgresDatabase(Connections connections) throws SQLException {
    super(connections.session());
    int version = connection.getMetaData().getDatabaseMajorVersion();
    settings = new PostgresSettings(connection);
    dialect = new PostgresDialect(settings);
    reader = new CatalogReader(connections, settings, version);
    catalog = new PostgresCatalog(new Queries(connection), reader, settings, version);
    values = new PostgresValues(connection);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public SessionState state() {
    return settings;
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
  public CommitProbe commitProbe() {
    return reader;
  }

  @Override
  public Stage stage(List<SubqueryColumn> columns) {
    return new ArrayStage(dialect, values, settings, columns);
  }

  @Override
  public SQLException relocate(SQLException error, IntUnaryOperator position) {
    return ErrorPositions.move(error, position);
  }

  @Override
  public boolean streamsOnlyInTransaction() {
    return true;
  }

  @Override
  public boolean stopsEarly() throws SQLException {
    return !connection.getAutoCommit();
  }
}
