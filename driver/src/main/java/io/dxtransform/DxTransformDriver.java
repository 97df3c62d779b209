package io.dxtransform;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The JDBC driver. It loads nothing else until it is given a URL of its own. */
public final class DxTransformDriver implements Driver {
  // Spark and others choose their SQL dialect by the start of the URL, hence the last three.
  private static final String[] PREFIXES = {
    "jdbc:dxtransform:",
    "jdbc:postgresql-dxtransform:",
    "jdbc:mysql-dxtransform:",
    "jdbc:mariadb-dxtransform:"
  };

  static {
    try {
      DriverManager.registerDriver(new DxTransformDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    for (String prefix : PREFIXES) {
      if (url != null && url.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Implementation implementation = Implementation.get();
    try {
      return implementation.connector().connect(url, orEmpty(info));
    } finally {
      implementation.withdrawBundledDrivers();
    }
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    if (!acceptsURL(url)) {
      return new DriverPropertyInfo[0];
    }
    Implementation implementation = Implementation.get();
    try {
      return implementation.connector().getPropertyInfo(url, orEmpty(info));
    } finally {
      implementation.withdrawBundledDrivers();
    }
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("io.dxtransform");
  }

  private static Properties orEmpty(@Nullable Properties info) {
    return info == null ? new Properties() : info;
  }
}
