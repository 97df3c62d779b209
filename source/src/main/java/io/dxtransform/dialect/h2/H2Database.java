package io.dxtransform.dialect.h2;

import io.dxtransform.database.Database;
import io.dxtransform.database.Queries;
import io.dxtransform.database.SessionState;
import io.dxtransform.database.Stage;
import io.dxtransform.database.TableConstraints;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.memory.BlockStore;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** H2, version 2. */
public final class H2Database extends Database {

  public static Database of(Connection connection) throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    boolean upper = meta.storesUpperCaseIdentifiers();
    boolean lower = meta.storesLowerCaseIdentifiers();
    UnaryOperator<String> folding =
        word ->
            upper
                ? word.toUpperCase(Locale.ENGLISH)
                : lower ? word.toLowerCase(Locale.ENGLISH) : word;
    SessionState settings = new H2Settings(new Queries(connection));
    Dialect dialect = new H2Dialect(settings, folding, !meta.supportsMixedCaseQuotedIdentifiers());
    return new H2Database(connection, settings, dialect);
  }

  private H2Database(Connection connection, SessionState settings, Dialect dialect)
      throws SQLException {
    super(connection, settings, dialect, new H2Catalog(dialect, connection), new H2Values());
  }

  @Override
  public Stage stage(List<SubqueryColumn> columns, BlockStore store) {
    return new ObjectStage(dialect(), values(), columns);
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

  @Override
  public TableConstraints constraints() {
    return TableConstraints.standard(connection);
  }
}
