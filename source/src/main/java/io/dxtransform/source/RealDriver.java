package io.dxtransform.source;

import io.dxtransform.error.SqlState;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens connections with the driver that a real URL names. */
public final class RealDriver {
  private final Driver driver;
  private final String url;
  private final Properties properties;
  private final Object login;
  private final @Nullable MariaDbConnector bundled;

  private RealDriver(
      Driver driver, String url, Properties properties, @Nullable MariaDbConnector bundled) {
    this.bundled = bundled;
    this.driver = driver;
    this.url = url;
    this.properties = properties;
    this.login = Arrays.asList(driver.getClass(), url, new HashMap<>(properties));
  }

  /** Prefers the host's drivers to those that we bundle. */
  public static RealDriver find(String url, Properties properties, ClassLoader host)
      throws SQLException {
    if (url.matches("(?s)jdbc:([a-z]+-)?dxtransform:.*")) {
      throw SqlState.CANNOT_CONNECT.error("The real URL is itself a dxtransform URL.");
    }
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    Driver driver = context == null ? null : provided(url, context);
    if (driver == null && host != context) {
      driver = provided(url, host);
    }
    if (driver == null) {
      driver = accepting(url, registered());
    }
    if (driver == null) {
      driver = provided(url, RealDriver.class.getClassLoader());
    }
    return driver == null
        ? mariaDb(url, properties)
        : new RealDriver(driver, url, properties, null);
  }

  /** The bundled driver for MySQL and MariaDB, whatever drivers the host has. */
  public static RealDriver mariaDb(String url, Properties properties) throws SQLException {
    MariaDbConnector bundled = MariaDbConnector.of(url, properties);
    if (bundled == null) {
      Matcher scheme = Pattern.compile("jdbc:[\\w-]*").matcher(url);
      throw SqlState.CANNOT_CONNECT.error(
          "No JDBC driver accepts the real URL, which starts with \""
              + (scheme.lookingAt() ? scheme.group() : "")
              + "\". Check the URL, and put that driver's jar beside dxtransform.jar on the class"
              + " path.");
    }
    return new RealDriver(bundled.driver(), url, properties, bundled);
  }

  /** DriverManager hides the host's drivers from the jar's private loader, which lists them. */
  @SuppressWarnings("unchecked")
  private static Iterator<Driver> registered() {
    ClassLoader loader = RealDriver.class.getClassLoader();
    return loader instanceof Iterable
        ? ((Iterable<Driver>) loader).iterator()
        : Collections.list(DriverManager.getDrivers()).iterator();
  }

  private static @Nullable Driver provided(String url, ClassLoader loader) throws SQLException {
    return accepting(url, ServiceLoader.load(Driver.class, loader).iterator());
  }

  private static @Nullable Driver accepting(String url, Iterator<Driver> drivers)
      throws SQLException {
    // A host's broken entry must not hide the drivers after it, nor keep us here for ever.
    for (int broken = 0; broken < 100; ) {
      try {
        if (!drivers.hasNext()) {
          break;
        }
        Driver driver = drivers.next();
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (ServiceConfigurationError | LinkageError e) {
        broken++;
      }
    }
    return null;
  }

  public Driver driver() {
    return driver;
  }

  public Connection connect() throws SQLException {
    Connection connection = bundled != null ? bundled.connect() : driver.connect(url, properties);
    if (connection == null) {
      throw SqlState.CANNOT_CONNECT.error(driver.getClass().getName() + " declined the real URL.");
    }
    return connection;
  }

  /** Equal for two sources that reach the same database as the same user. */
  public String identity() {
    return url + "\n" + properties.getProperty("user");
  }

  /** Equal for two that would open the same connection, with the same password and options. */
  Object login() {
    return login;
  }
}
