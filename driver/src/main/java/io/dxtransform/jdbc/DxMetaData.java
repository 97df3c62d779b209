package io.dxtransform.jdbc;

import io.dxtransform.result.JdbcValueGuard;
import io.dxtransform.session.Session;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The database's metadata, with columns as the transformed copy has them. */
final class DxMetaData extends MetaDataSurface {
  private final DxConnection connection;
  private final DatabaseMetaData real;
  private final @Nullable TransformedColumns columns;

  /** The columns are null where the real metadata already describes the copy. */
  DxMetaData(DxConnection connection, DatabaseMetaData real, @Nullable TransformedColumns columns) {
    this.connection = connection;
    this.real = real;
    this.columns = columns;
  }

  @Override
  DatabaseMetaData real() {
    return real;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return connection.url();
  }

  @Override
  public boolean isReadOnly() {
    return !connection.session().rules().allowWrites();
  }

  @Override
  @Nullable ResultSet withoutHidden(ResultSet rows) throws SQLException {
    return columns == null ? JdbcValueGuard.result(rows) : columns.withoutHidden(rows);
  }

  @Override
  public @Nullable ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    synchronized (session()) {
      return columns == null
          ? JdbcValueGuard.result(real.getColumns(catalog, schema, table, column))
          : columns.describe(real.getColumns(catalog, schema, table, "%"), column);
    }
  }

  @Override
  Session session() {
    return connection.session();
  }
}
