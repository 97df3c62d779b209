package io.dxtransform.dialect.h2;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.database.Database;
import io.dxtransform.database.Queries;
import io.dxtransform.database.SessionState;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** H2, version 2. */
public final class H2Database extends Database {
  private final SessionState settings;
  private final Dialect dialect;
  private final Catalog catalog;
  private final ValueCodec values = new H2Values();

  public H2Database(Connection connection) throws SQLException {
    super(connection);
    DatabaseMetaData meta = connection.getMetaData();
    boolean upper = meta.storesUpperCaseIdentifiers();
    boolean lower = meta.storesLowerCaseIdentifiers();
    settings = new H2Settings(new Queries(connection));
    dialect =
        new H2Dialect(
            settings,
            word ->
                upper
                    ? word.toUpperCase(Locale.ENGLISH)
                    : lower ? word.toLowerCase(Locale.ENGLISH) : word,
            !meta.supportsMixedCaseQuotedIdentifiers());
    catalog = new H2Catalog(dialect, connection);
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
  public Stage stage(List<SubqueryColumn> columns) {
    return new ObjectStage(dialect, values, columns);
  }

  @Override
  public String identity(String url) {
    return StringUtils.substringBefore(url, ";");
  }

  @Override
  public void enableStreaming() throws SQLException {
    new Queries(connection).run("SET LAZY_QUERY_EXECUTION TRUE");
  }

  /** H2 computes a whole result before it returns the first row. */
  @Override
  public boolean stopsEarly() {
    return false;
  }

  @Override
  public boolean loginsIgnoreCase() {
    return true;
  }

  /** H2 keeps names in capitals, and the rules spell them as people do. */
  @Override
  public String loginName(@Nullable String typed) throws SQLException {
    String login = super.loginName(typed);
    return typed != null && typed.equalsIgnoreCase(login) ? typed : login;
  }
}
