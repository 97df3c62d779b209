package io.dxtransform.source;

import io.dxtransform.error.SqlState;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The bundled MariaDB Connector/J, which also serves the URLs of MySQL's Connector/J. */
final class MariaDbConnector {
  private static final String DRIVER_CLASS = "org.mariadb.jdbc.Driver";

  /**
   * The driver logs each error of the server, also one that we withhold for quoting a raw value.
   */
  private static final Logger ERROR_LOG =
      Logger.getLogger("org.mariadb.jdbc.message.server.ErrorPacket");

  private final Driver driver;
  private final String url;
  private final Properties properties;

  /** Set while the URL asks for TLS only if the server has it, a mode that this driver lacks. */
  private volatile @Nullable Properties preferred;

  private MariaDbConnector(Driver driver, String url, Properties properties) {
    this.driver = driver;
    if (url.startsWith("jdbc:mariadb:")) {
      this.url = url;
      this.properties = properties;
      return;
    }
    ConnectorJUrl translated = new ConnectorJUrl(url, properties);
    this.url = translated.url();
    this.properties = translated.properties(false);
    this.preferred = translated.prefersTls() ? translated.properties(true) : null;
  }

  /** Null for another database's URL, or where a Maven build has left the driver out. */
  static @Nullable MariaDbConnector of(String url, Properties properties) throws SQLException {
    if (!url.startsWith("jdbc:mariadb:") && !url.startsWith("jdbc:mysql:")) {
      return null;
    }
    try {
      Driver driver =
          Class.forName(DRIVER_CLASS).asSubclass(Driver.class).getConstructor().newInstance();
      deregister(driver.getClass());
      ERROR_LOG.setLevel(Level.OFF);
      return new MariaDbConnector(driver, url, properties);
    } catch (ClassNotFoundException e) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw SqlState.CANNOT_CONNECT.error("The bundled MariaDB driver cannot be loaded.", e);
    }
  }

  /** DriverManager would keep the jar's private loader alive for ever. */
  private static void deregister(Class<?> bundled) throws SQLException {
    if (bundled.getClassLoader() instanceof Iterable) {
      for (Driver registered : Collections.list(DriverManager.getDrivers())) {
        if (registered.getClass() == bundled) {
          DriverManager.deregisterDriver(registered);
        }
      }
    }
  }

  Driver driver() {
    return driver;
  }

  Connection connect() throws SQLException {
    Properties withTls = preferred;
    if (withTls != null) {
      try {
        return driver.connect(url, withTls);
      } catch (SQLException e) {
        if (!String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
          throw e;
        }
        // The server counts each abandoned handshake against this host, so ask only once.
        preferred = null;
      }
    }
    return driver.connect(url, properties);
  }
}
