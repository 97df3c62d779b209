package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.database.CommitProbe;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Database;
import io.dxtransform.database.Stage;
import io.dxtransform.database.TableConstraints;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.memory.BlockStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** PostgreSQL through pgjdbc. */
public final class PostgresDatabase extends Database {
  private final PostgresSettings settings;
  private final CatalogReader reader;

  public static Database of(Connections connections) throws SQLException {
    Connection connection = connections.session();
    int version = connection.getMetaData().getDatabaseMajorVersion();
    PostgresSettings settings = new PostgresSettings(connections);
    CatalogReader reader = new CatalogReader(connections, settings, version);
    Catalog catalog = new PostgresCatalog(connections, reader, settings, version);
    return new PostgresDatabase(connection, settings, catalog, reader);
  }

  private PostgresDatabase(
      Connection connection, PostgresSettings settings, Catalog catalog, CatalogReader reader)
      throws SQLException {
    super(
        connection,
        settings,
        new PostgresDialect(settings),
        catalog,
        new PostgresValues(connection));
    this.settings = settings;
    this.reader = reader;
  }

  @Override
  public CommitProbe commitProbe() {
    return reader;
  }

  @Override
  public Stage stage(List<SubqueryColumn> columns, BlockStore store) {
    return new ArrayStage(dialect(), values(), settings, columns, store);
  }

  /** No message may reach 1 GiB, and all parameters travel in one. The rest is for the user's. */
  @Override
  public long longestStatement() {
    return 1000L << 20;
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

  @Override
  public TableConstraints constraints() {
    return new PostgresConstraints(connection);
  }
}
