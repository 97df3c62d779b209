package io.dxtransform.itests.steady;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A client for a child JVM. For each pair of a URL and a query it prints the number of rows and the
 * last one's first cell, or the failure's SQLState and message. The times go to standard error.
 */
public final class Drain {
  private Drain() {}

  /**
   * A query may start with words that say how to run it, which a colon ends: "autocommit",
   * "scroll", "max200", "rowwise" for Connector/J's streaming, and "file" where a path follows.
   */
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < args.length; i += 2) {
      String[] query =
          args[i + 1].contains(": ") ? args[i + 1].split(": ", 2) : new String[] {"", args[i + 1]};
      String sql = query[0].contains("file") ? Files.readString(Path.of(query[1])) : query[1];
      long start = System.nanoTime();
      try (Connection connection = DriverManager.getConnection(args[i])) {
        start = System.nanoTime();
        System.out.println(run(connection, query[0], sql));
      } catch (SQLException e) {
        System.out.println(e.getSQLState() + " " + e.getMessage().lines().findFirst().orElse(""));
      }
      System.err.println(
          "Query " + (i / 2 + 1) + ": " + (System.nanoTime() - start) / 1_000_000 + " ms");
    }
  }

  private static String run(Connection connection, String how, String sql) throws SQLException {
    connection.setAutoCommit(how.contains("autocommit"));
    int type =
        how.contains("scroll") ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
    Statement statement = connection.createStatement(type, ResultSet.CONCUR_READ_ONLY);
    statement.setFetchSize(
        how.contains("autocommit") ? 0 : how.contains("rowwise") ? Integer.MIN_VALUE : 1000);
    statement.setMaxRows(how.contains("max200") ? 200 : 0);
    ResultSet result = statement.executeQuery(sql);
    long rows = 0;
    String last = "";
    for (; result.next(); rows++) {
      last = result.getString(1);
    }
    return rows + " rows, " + last;
  }
}
