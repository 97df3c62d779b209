package io.dxtransform.source;

import com.google.common.cache.CacheBuilder;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.database.Connections;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The few extra connections on which all sessions of one login read the catalog. They open when
 * first needed, and close with the last session.
 */
public final class SideConnections {
  /** More than one, so that a query which waits for a lock does not hold up every session. */
  private static final int MOST = 4;

  private static final int VALIDATION_SECONDS = 5;
  private static final Map<Object, SideConnections> BY_LOGIN = new HashMap<>();

  final Map<Object, Versioned<?>> answers =
      CacheBuilder.newBuilder()
          .maximumSize(20_000)
          .expireAfterWrite(1, TimeUnit.MINUTES)
          .<Object, Versioned<?>>build()
          .asMap();

  private final Object login;
  private final RealDriver driver;
  private final Semaphore free = new Semaphore(MOST);
  private final Deque<Side> idle = new ArrayDeque<>();
  private int sessions;

  private SideConnections(Object login, RealDriver driver) {
    this.login = login;
    this.driver = driver;
  }

  /** The connections of this driver's login. The caller must {@link #leave} once. */
  public static SideConnections join(RealDriver driver) {
    synchronized (BY_LOGIN) {
      SideConnections shared =
          BY_LOGIN.computeIfAbsent(driver.login(), key -> new SideConnections(key, driver));
      shared.sessions++;
      return shared;
    }
  }

  public void leave() {
    List<Side> unused = new ArrayList<>();
    synchronized (BY_LOGIN) {
      if (--sessions == 0) {
        BY_LOGIN.remove(login);
        unused.addAll(idle);
        idle.clear();
      }
    }
    unused.forEach(Side::close);
  }

  <T> T run(List<String> setup, Connections.Task<T> task) throws SQLException {
    free.acquireUninterruptibly();
    try {
      while (true) {
        Side used = takeIdle();
        Side side = used != null ? used : open();
        boolean alive = true;
        try {
          return side.run(setup, task);
        } catch (SQLException e) {
          // The server may have closed a connection while it was idle.
          alive = side.connection.isValid(VALIDATION_SECONDS);
          if (alive || used == null) {
            throw e;
          }
        } finally {
          giveBack(side, alive);
        }
      }
    } finally {
      free.release();
    }
  }

  /** Whether the source answers now, on an idle connection or else on a new one. */
  public boolean reachSource() {
    Side side = takeIdle();
    try {
      if (side != null && side.connection.isValid(VALIDATION_SECONDS)) {
        giveBack(side, true);
        return true;
      } else if (side != null) {
        side.close();
      }
      giveBack(open(), true);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private Side open() throws SQLException {
    try {
      return new Side(driver.connect());
    } catch (SQLException e) {
      throw new SQLException(
          "dxtransform reads the catalog on a second connection, which failed to open: "
              + e.getMessage(),
          e.getSQLState(),
          e.getErrorCode(),
          e);
    }
  }

  private @Nullable Side takeIdle() {
    synchronized (BY_LOGIN) {
      return idle.poll();
    }
  }

  private void giveBack(Side side, boolean alive) {
    synchronized (BY_LOGIN) {
      if (alive && sessions > 0 && idle.size() < MOST) {
        idle.push(side);
        return;
      }
    }
    side.close();
  }

  private static final class Side {
    final Connection connection;
    private @Nullable List<String> lastSetup;

    Side(Connection connection) {
      this.connection = connection;
    }

    <T> T run(List<String> setup, Connections.Task<T> task) throws SQLException {
      if (!setup.equals(lastSetup)) {
        lastSetup = null;
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
          for (String sql : setup) {
            statement.execute(sql);
          }
        }
        lastSetup = setup;
      }
      return task.run(connection);
    }

    void close() {
      try {
        connection.close();
      } catch (SQLException e) {
        Logger.getLogger("io.dxtransform").log(Level.FINE, "A side connection failed to close", e);
      }
    }
  }
}
