package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The owner's connections to a source and to its copy, through the real driver alone. */
record Owner(Connection source, Connection copy) implements AutoCloseable {
  static Owner of(Database source, Database copy) throws SQLException {
    Owner owner = new Owner(source.connect(), copy.connect());
    // DDL fails rather than hangs if the driver holds a lock that the user's statements do not.
    if (source.engine() != Engine.H2) {
      owner.inSource(
          source.engine() == Engine.POSTGRES
              ? "set lock_timeout = '10s'"
              : "set lock_wait_timeout = 10");
    }
    return owner;
  }

  void inSource(String sql) throws SQLException {
    run(source, sql);
  }

  void inCopy(String sql) throws SQLException {
    run(copy, sql);
  }

  void inBoth(String... statements) throws SQLException {
    inBoth(List.of(statements));
  }

  void inBoth(List<String> statements) throws SQLException {
    for (String sql : statements) {
      inCopy(sql);
      inSource(sql);
    }
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new SQLException(sql + ": " + e.getMessage(), e.getSQLState(), e);
    }
  }

  @Override
  public void close() throws SQLException {
    try (copy) {
      source.close();
    }
  }
}
