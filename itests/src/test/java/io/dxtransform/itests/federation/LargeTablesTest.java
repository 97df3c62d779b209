package io.dxtransform.itests.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory, early ends and cancelling, on tables that a small heap cannot hold. */
class LargeTablesTest {
  private static final int ROWS = 200_000;
  private static final Map<Engine, Database> DATABASES = new EnumMap<>(Engine.class);

  @AfterAll
  static void drop() throws SQLException {
    for (Database db : DATABASES.values()) {
      db.close();
    }
  }

  /** About 100 MB, of which only the last row is dirty. */
  private static Database large(Engine engine) throws SQLException {
    if (!DATABASES.containsKey(engine)) {
      Database db = engine.create();
      DATABASES.put(engine, db);
      db.script(
          """
          create table digits (d int);
          insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
          create table customers (id int primary key, phone varchar(11), status varchar(9), note varchar(500));
          insert into customers
          select n, case when n = %d then '12' else '13877770000' end, 'active', lpad(concat(n), 500, 'x')
          from (select a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d + 100000 * f.d as n
            from digits a, digits b, digits c, digits d, digits e, digits f where f.d < 2) t order by n;
          create view contact as select id, phone, note from customers
          """
              .formatted(ROWS - 1));
    }
    return DATABASES.get(engine);
  }

  private static String url(Engine engine, String more) throws SQLException {
    String source = Federated.source(large(engine));
    return Federated.url(source, source, Federated.masking() + more);
  }

  /** Runs in a small heap, and prints each statement's count of rows or its SQLState. */
  static final class CountRows {
    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0]);
          Statement statement = connection.createStatement()) {
        for (String sql : Arrays.asList(arguments).subList(1, arguments.length)) {
          try (ResultSet rows = statement.executeQuery(sql)) {
            int count = 0;
            while (rows.next()) {
              count++;
            }
            System.out.println(count);
          } catch (SQLException e) {
            System.out.println("state " + e.getSQLState());
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "MARIADB_CONNECTOR_J"})
  void aSmallHeapStreamsOrSpills(Engine engine) throws SQLException {
    engine.skipIfAmong(Engine.MARIADB, Engine.MARIADB_CONNECTOR_J);
    ChildJvm.Result result =
        ChildJvm.current()
            .options("-Xmx64m")
            .with(org.mariadb.jdbc.Driver.class, com.mysql.cj.jdbc.Driver.class)
            .run(
                CountRows.class,
                url(engine, ""),
                "select * from customers",
                "select * from contact",
                "select * from customers c join sales.digits d on d.d = c.id % 10",
                "select * from customers order by note desc limit 3",
                "select * from customers order by note",
                "select * from customers a join sales.customers b on a.note = b.note",
                "select * from digits");
    assertThat(result.lines())
        .containsExactly("199999", "199999", "199999", "3", "199999", "199999", "10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select note from customers order by note",
        "select note, count(*) from customers group by note",
        "select count(distinct note) from customers",
        "select string_agg(note, ',') from customers",
        "select note, rank() over (order by id) from customers",
        "select note from customers union select note from sales.customers",
        "select note from customers except all select note from sales.customers",
        "select 1 from customers a join sales.customers b on a.note = b.note",
        "select 1 from digits where 'x' in (select note from customers)",
        "select (select max(note) from customers c where c.id + 1 = d.d) from digits d"
      })
  void withoutDiskDataOverMaxMemoryIsRefused(String sql) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection(
            url(Engine.POSTGRES, ", \"maxMemory\": 1000000, \"maxDisk\": 0"))) {
      Federated.assertState(connection, sql, "54000", "maxMemory");
      assertThat(Rows.of(connection, "select d from digits order by -d")).hasSize(10);
    }
  }

  @Test
  void aCorrelatedSubqueryAsksForAFewKeysAndReadsTheTableForMany() throws SQLException {
    String found = "exists (select 1 from customers c where c.id = o.%s * 2 and c.note like '%%8')";
    try (Connection connection =
        DriverManager.getConnection(
            url(Engine.POSTGRES, ", \"maxMemory\": 1000000, \"maxDisk\": 0"))) {
      assertThat(
              Rows.of(connection, "select d from digits o where d = 4 and " + found.formatted("d")))
          .containsExactly("4");
    }
    try (Connection connection = DriverManager.getConnection(url(Engine.POSTGRES, ""))) {
      assertThat(
              Rows.of(
                  connection, "select count(*) from customers o where " + found.formatted("id")))
          .containsExactly("20000");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void limitStopsBeforeTheLastRow(Engine engine) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection(url(engine, ", \"errorLimit\": {\"record\": 0}"))) {
      for (String order : List.of("", "order by id")) {
        assertThat(
                Rows.of(connection, "select phone from customers " + order + " limit 2 offset 5"))
            .containsExactly("138****0000", "138****0000");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void twoScansOfOneSourceCanBeOpenAtOnce(Engine engine) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url(engine, ""));
        Statement statement = connection.createStatement();
        ResultSet open = statement.executeQuery("select id from customers")) {
      assertThat(open.next()).isTrue();
      String sql =
          "select count(*) from customers a join customers b on a.id = b.id + 1 where a.id > 150000";
      assertThat(Rows.of(connection, sql)).containsExactly("49998");
      assertThat(open.next()).isTrue();
    }
  }

  @Test
  void aTimeoutStopsAJoinThatWouldNotEnd() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url(Engine.POSTGRES, ""));
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      String sql = "select count(*) from customers a, customers b where a.id + b.id < 0";
      assertThatThrownBy(() -> Rows.of(statement.executeQuery(sql)))
          .isInstanceOf(SQLTimeoutException.class);
      assertThat(Rows.of(connection, "select count(*) from digits")).containsExactly("10");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"locked", "over_locked"})
  void cancelStopsTheSourcesStatement(String relation) throws Exception {
    try (Database db = Engine.POSTGRES.create()) {
      db.script(
          "create table customers (phone text, status text); create table locked (id int);"
              + " create view over_locked as select * from locked");
      try (Connection connection = Federated.connect(db, db, Federated.masking());
          PreparedStatement statement = connection.prepareStatement("select * from " + relation);
          Connection locker = db.connect()) {
        statement.getMetaData();
        locker.setAutoCommit(false);
        locker.createStatement().execute("lock table locked");
        FutureTask<List<String>> reading =
            new FutureTask<>(() -> Rows.of(statement.executeQuery()));
        new Thread(reading).start();
        while (!reading.isDone()
            && Rows.of(locker, "select 1 from pg_locks where not granted").isEmpty()) {
          Thread.sleep(10);
        }
        statement.cancel();
        assertThatThrownBy(() -> reading.get(30, TimeUnit.SECONDS))
            .cause()
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
      }
    }
  }

  /** Prints the outcome of lists that double in length, under a comment of ten million letters. */
  static final class LongerLists {
    public static void main(String[] arguments) throws SQLException {
      for (int values = 25_000; values <= 400_000; values *= 2) {
        String list = "1,".repeat(values) + "1) /*" + "x".repeat(10_000_000) + "*/";
        CountRows.main(new String[] {arguments[0], "select d from digits where d in (" + list});
      }
    }
  }

  @Test
  void aStatementTooLongForTheHeapIsRefused() throws SQLException {
    ChildJvm jvm = ChildJvm.current().options("-Xmx256m");
    assertThat(jvm.run(LongerLists.class, url(Engine.POSTGRES, "")).lines())
        .containsExactly("1", "1", "1", "1", "state 54000");
  }

  @Test
  void longListsAreAnsweredAndDeepNestingIsRefused() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url(Engine.POSTGRES, ""))) {
      String list =
          IntStream.range(5, 50_005).mapToObj(Integer::toString).collect(Collectors.joining(", "));
      assertThat(Rows.of(connection, "select d from digits where d in (" + list + ")")).hasSize(5);
      String terms =
          IntStream.range(8, 1000).mapToObj(n -> "d = " + n).collect(Collectors.joining(" or "));
      assertThat(Rows.of(connection, "select d from digits where " + terms)).hasSize(2);
      Federated.assertState(
          connection, "select " + "(".repeat(501) + "1" + ")".repeat(501), "54000", "500");
      Federated.assertState(connection, "select 1" + " * 1".repeat(100_000), "54000", "operators");
      Federated.assertState(
          connection, "select" + " not".repeat(100_000) + " true", "54000", "operators");
    }
  }
}
