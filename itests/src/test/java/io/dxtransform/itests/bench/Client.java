package io.dxtransform.itests.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import javax.management.JMException;

/**
 * A JDBC client in a JVM of its own, so that no driver spoils another's compiled code. It takes one
 * line of work at a time, and answers with the nanoseconds taken and a sum of what it read, or with
 * the error.
 */
public final class Client {
  /** The line that asks for the {@link UsageMeter}'s figures. */
  static final String USAGE = "usage";

  /** How the answer to a failed statement starts. */
  static final String FAILED = "failed ";

  private static final int TIMEOUT_SECONDS = Integer.getInteger("benchmark.timeout", 0);

  private final Map<String, Connection> connections = new HashMap<>();
  private boolean checking;
  private long sum;

  private Client() {}

  /** With a URL and a query as arguments, it reads those rows and exits. */
  public static void main(String[] args) throws IOException, SQLException, JMException {
    if (args.length > 0) {
      new Client().answer(new String[] {args[0], "SCAN", args[1], "1", "false", "1"});
      Runtime.getRuntime().halt(0);
    }
    Client client = new Client();
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      try {
        System.out.println(
            line.equals(USAGE) ? UsageMeter.read() : client.answer(line.split("\t")));
      } catch (SQLException e) {
        e.printStackTrace();
        System.out.println(FAILED + e.getSQLState() + " " + e.getMessage().replace('\n', ' '));
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private String answer(String[] work) throws SQLException {
    if (!connections.containsKey(work[0])) {
      connections.put(work[0], DriverManager.getConnection(work[0]));
    }
    Connection connection = connections.get(work[0]);
    String style = work[1];
    String sql = work[2];
    int times = Integer.parseInt(work[3]);
    checking = Boolean.parseBoolean(work[4]);
    sum = 0;
    Random keys = new Random(1);
    int highest = Integer.parseInt(work[5]);
    boolean scans = style.endsWith("SCAN");
    connection.setAutoCommit(!scans);
    long start = System.nanoTime();
    boolean prepares = style.startsWith("PREPARED");
    try (Statement statement =
        prepares ? connection.prepareStatement(sql) : connection.createStatement()) {
      statement.setFetchSize(scans ? (work[0].contains("mysql:") ? Integer.MIN_VALUE : 1000) : 0);
      statement.setMaxRows(style.equals("FIRST_PAGE") ? 200 : 0);
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      boolean keyed = sql.contains("?");
      for (int i = 0; i < times; i++) {
        int key = 1 + keys.nextInt(highest);
        if (prepares && keyed) {
          ((PreparedStatement) statement).setLong(1, key);
        }
        read(
            prepares
                ? ((PreparedStatement) statement).executeQuery()
                : statement.executeQuery(keyed ? sql.replace("?", String.valueOf(key)) : sql));
      }
    }
    long nanos = System.nanoTime() - start;
    connection.setAutoCommit(true);
    return nanos + " " + sum;
  }

  private void read(ResultSet rows) throws SQLException {
    int width = rows.getMetaData().getColumnCount();
    while (rows.next()) {
      long row = 0;
      for (int column = 1; column <= width; column++) {
        String cell = rows.getString(column);
        row = 31 * row + (cell == null ? -1 : checking ? cell.hashCode() : cell.length());
      }
      sum += row;
    }
    rows.close();
  }
}
