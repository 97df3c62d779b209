package io.dxtransform.cli;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The database and rules of {@code conf/sample.*}, which the build copies into this package. */
final class SampleDatabase {
  private static final String RESOURCES = "classpath:io/dxtransform/cli/";

  static final String URL = "jdbc:h2:mem:sample;DB_CLOSE_DELAY=-1";
  static final String RULES = RESOURCES + "sample.json";

  private SampleDatabase() {}

  static void fill(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("drop all objects");
      statement.execute("runscript from '" + RESOURCES + "sample.sql' charset 'UTF-8'");
    }
  }
}
