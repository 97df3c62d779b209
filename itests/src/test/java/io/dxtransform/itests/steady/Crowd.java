package io.dxtransform.itests.steady;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/**
 * A client for a child JVM. Its arguments come in threes: a number of connections, a URL, and a
 * query that they all run at once. It prints each query's distinct outcomes on one line: the number
 * of rows, or the SQLState. A query that starts with "scroll " asks for a scrollable result.
 */
public final class Crowd {
  private Crowd() {}

  public static void main(String[] args) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (int i = 0; i < args.length; i += 3) {
        CyclicBarrier together = new CyclicBarrier(Integer.parseInt(args[i]));
        String url = args[i + 1];
        String query = args[i + 2];
        List<Future<String>> running = new ArrayList<>();
        while (running.size() < together.getParties()) {
          running.add(threads.submit(() -> run(url, query, together)));
        }
        List<String> outcomes = new ArrayList<>();
        for (Future<String> outcome : running) {
          outcomes.add(outcome.get());
        }
        System.out.println(outcomes.stream().distinct().sorted().collect(Collectors.joining(" ")));
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** All results stay open until the last has come. */
  private static String run(String url, String query, CyclicBarrier together) throws Exception {
    int type =
        query.startsWith("scroll ")
            ? ResultSet.TYPE_SCROLL_INSENSITIVE
            : ResultSet.TYPE_FORWARD_ONLY;
    try (Connection connection = DriverManager.getConnection(url)) {
      together.await();
      try {
        ResultSet result =
            connection
                .createStatement(type, ResultSet.CONCUR_READ_ONLY)
                .executeQuery(query.replaceFirst("^scroll ", ""));
        int rows = 0;
        while (result.next()) {
          rows++;
        }
        return "rows=" + rows;
      } catch (SQLException e) {
        System.err.println(e);
        return e.getSQLState();
      } finally {
        together.await();
      }
    }
  }
}
