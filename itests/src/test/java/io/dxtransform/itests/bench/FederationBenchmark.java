package io.dxtransform.itests.bench;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times joins of two PostgreSQL databases through the driver and through Calcite's stock JDBC
 * adapter, which masks nothing. It needs Calcite on the class path; see docs/performance.md.
 */
public final class FederationBenchmark {
  private static final String JOIN =
      " from crm.customers c join sales.orders o on o.customer_id = c.id";
  private static final List<String> QUERIES =
      List.of(
          "select c.id, c.phone, o.amount" + JOIN,
          "select c.city, count(*), sum(o.amount)" + JOIN + " group by c.city",
          "select c.phone, o.amount" + JOIN + " where c.city = 'city 7'",
          "select c.phone, o.amount" + JOIN + " where o.id between 5000 and 5099",
          "select c.phone, o.amount" + JOIN + " where c.id = 77");
  private static final String RULES =
      """
      {"sources": {"crm": {"url": "%s"}, "sales": {"url": "%s"}},
       "tables": {"crm.customers": {"transformer": [
         {"name": "dx_replace", "parameter": {"column": "phone", "paras": ["3", "4", "****"]}}]}}}
      """;
  private static final String SCHEMA =
      """
      {"name": "%s", "type": "jdbc", "jdbcUrl": "%s", "jdbcSchema": "public"}""";

  private FederationBenchmark() {}

  /** The arguments are the number of customers, who have five orders each, and of rounds. */
  public static void main(String[] arguments) throws SQLException {
    int customers = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 200_000;
    int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 7;
    try (Database crm = Engine.POSTGRES.create();
        Database sales = Engine.POSTGRES.create()) {
      load(crm, sales, customers);
      Path rules = Project.write("rules.json", RULES.formatted(crm.url(), sales.url()));
      String model =
          "{\"version\": \"1.0\", \"schemas\": [%s, %s]}"
              .formatted(
                  SCHEMA.formatted("crm", crm.url()), SCHEMA.formatted("sales", sales.url()));
      try (Connection ours = DriverManager.getConnection("jdbc:dxtransform:config=" + rules);
          Connection stock =
              DriverManager.getConnection(
                  "jdbc:calcite:caseSensitive=false;model=" + Project.write("model.json", model))) {
        System.out.println("| Query | Rows | dxtransform, ms | Stock adapter, ms | Ratio |");
        for (String sql : QUERIES) {
          compare(ours, stock, sql, rounds);
        }
      }
    }
  }

  private static void load(Database crm, Database sales, int customers) throws SQLException {
    crm.execute(
        "create table customers (id bigint primary key, phone varchar(11), city varchar(20))",
        "insert into customers select i, '138' || lpad(i::text, 8, '0'), 'city ' || i % 500"
            + (" from generate_series(1, " + customers + ") i"),
        "vacuum analyze");
    sales.execute(
        "create table orders (id bigint primary key, customer_id bigint, amount numeric(12, 2))",
        ("insert into orders select i, 1 + i * 31 % " + customers + ", i % 997 * 1.13")
            + (" from generate_series(1::bigint, " + 5 * customers + ") i"),
        "create index on orders (customer_id)",
        "vacuum analyze");
  }

  /** Prints the medians of rounds in which the two take turns, after two that warm them up. */
  private static void compare(Connection ours, Connection stock, String sql, int rounds)
      throws SQLException {
    long[][] nanos = new long[2][rounds];
    long rows = 0;
    for (int round = -2; round < rounds; round++) {
      long start = System.nanoTime();
      rows = read(ours, sql);
      long middle = System.nanoTime();
      if (read(stock, sql) != rows) {
        throw new IllegalStateException("The counts of rows differ for " + sql);
      }
      nanos[0][Math.max(round, 0)] = middle - start;
      nanos[1][Math.max(round, 0)] = System.nanoTime() - middle;
    }
    double our = median(nanos[0]);
    double their = median(nanos[1]);
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %.1f | %.1f | %.3f |%n",
        sql.replace(JOIN, " ..."),
        rows,
        our,
        their,
        our / their);
  }

  private static double median(long[] nanos) {
    return Arrays.stream(nanos).sorted().toArray()[nanos.length / 2] / 1e6;
  }

  private static long read(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      long rows = 0;
      for (; result.next(); rows++) {
        for (int i = 1; i <= width; i++) {
          result.getObject(i);
        }
      }
      return rows;
    }
  }
}
