package io.dxtransform;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A bean-style DataSource, for pools and containers. Only {@code url} is required. */
public final class DxTransformDataSource implements DataSource {
  private final DxTransformDriver driver = new DxTransformDriver();
  private final Properties properties = new Properties();
  private volatile @Nullable String url;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  public @Nullable String getUrl() {
    return url;
  }

  public void setUrl(@Nullable String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return properties.getProperty("user");
  }

  public void setUser(@Nullable String user) {
    setProperty("user", user);
  }

  public void setPassword(@Nullable String password) {
    setProperty("password", password);
  }

  public @Nullable String getConfig() {
    return properties.getProperty("dx.config");
  }

  /** Names the rules file, as the option {@code config} does. */
  public void setConfig(@Nullable String config) {
    setProperty("dx.config", config);
  }

  public @Nullable String getDirtyLog() {
    return properties.getProperty("dx.dirtyLog");
  }

  public void setDirtyLog(@Nullable String dirtyLog) {
    setProperty("dx.dirtyLog", dirtyLog);
  }

  /** Sets a connection property, ours or the real driver's. Null removes it. */
  public void setProperty(String name, @Nullable String value) {
    put(properties, name, value);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connect((Properties) properties.clone());
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties info = (Properties) properties.clone();
    put(info, "user", user);
    put(info, "password", password);
    return connect(info);
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** Only kept, since we log through {@link #getParentLogger}. */
  @Override
  public void setLogWriter(@Nullable PrintWriter logWriter) {
    this.logWriter = logWriter;
  }

  @Override
  public Logger getParentLogger() {
    return driver.getParentLogger();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("DxTransformDataSource is not a " + type.getName() + ".", "22023");
    }
    return type.cast(this);
  }

  private Connection connect(Properties info) throws SQLException {
    String target = url;
    if (target == null || !driver.acceptsURL(target)) {
      throw new SQLException(
          "DxTransformDataSource needs a url that starts with jdbc:dxtransform:.",
          Implementation.CANNOT_CONNECT);
    }
    int seconds = loginTimeout;
    return seconds > 0 ? connectWithin(seconds, target, info) : connect(target, info);
  }

  private Connection connect(String target, Properties info) throws SQLException {
    return Objects.requireNonNull(driver.connect(target, info));
  }

  // Real drivers share no property for the login timeout, so the connect runs on its own thread.
  private Connection connectWithin(int seconds, String target, Properties info)
      throws SQLException {
    CompletableFuture<Connection> outcome = new CompletableFuture<>();
    Thread thread = new Thread(() -> deliver(target, info, outcome), "dxtransform-connect");
    thread.setDaemon(true);
    thread.start();
    try {
      return outcome.get(seconds, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      throw cause instanceof SQLException
          ? (SQLException) cause
          : new SQLException("The connect failed.", Implementation.CANNOT_CONNECT, cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      abandon(outcome);
      throw new SQLException("The connect was interrupted.", Implementation.CANNOT_CONNECT, e);
    } catch (TimeoutException e) {
      abandon(outcome);
      throw new SQLTimeoutException(
          "No connection within the login timeout of " + seconds + " s.",
          Implementation.CANNOT_CONNECT,
          e);
    }
  }

  private void deliver(String target, Properties info, CompletableFuture<Connection> outcome) {
    try {
      Connection connection = connect(target, info);
      if (!outcome.complete(connection)) {
        connection.close();
      }
    } catch (SQLException | RuntimeException | Error e) {
      outcome.completeExceptionally(e);
    }
  }

  private static void abandon(CompletableFuture<Connection> outcome) throws SQLException {
    if (!outcome.cancel(false) && !outcome.isCompletedExceptionally()) {
      outcome.join().close();
    }
  }

  private static void put(Properties info, String name, @Nullable String value) {
    if (value == null) {
      info.remove(name);
    } else {
      info.setProperty(name, value);
    }
  }
}
