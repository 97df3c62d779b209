package io.dxtransform.dialect.h2;

import io.dxtransform.database.Queries;
import io.dxtransform.dialect.generic.GenericDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.lang3.StringUtils;

/** H2 before version 2, for whose SQL there is no dialect. */
public final class OldH2Database extends GenericDatabase {
  public OldH2Database(Connection connection) throws SQLException {
    super(connection);
  }

  @Override
  public String identity(String url) {
    return StringUtils.substringBefore(url, ";");
  }

  @Override
  public void enableStreaming() throws SQLException {
    new Queries(connection).run("SET LAZY_QUERY_EXECUTION TRUE");
  }
}
