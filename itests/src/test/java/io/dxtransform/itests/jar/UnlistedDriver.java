package io.dxtransform.itests.jar;

import io.dxtransform.itests.fixture.PrintRows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** A driver from before JDBC 4, which no service file lists. Its main method runs a client. */
public final class UnlistedDriver extends org.postgresql.Driver {
  private static final String PREFIX = "jdbc:unlisted:";

  public static void main(String[] args) throws SQLException {
    DriverManager.registerDriver(new UnlistedDriver());
    PrintRows.main(args);
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX);
  }

  @Override
  public Connection connect(String url, Properties info) throws SQLException {
    return acceptsURL(url) ? super.connect(url.replace(PREFIX, "jdbc:postgresql:"), info) : null;
  }
}
