package io.dxtransform.itests.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of database as a source, joined to an H2 database. */
class SourcesTest {
  private static final String MASKING = Federated.masking();

  private static Database customers(Engine engine) throws SQLException {
    Database db = engine.create();
    db.script(
        """
        create table customers (id int primary key, phone varchar(11), status varchar(10),
          city varchar(20), balance decimal(12, 2), born date, created %s);
        insert into customers values
          (1, '13877770001', 'active', 'Oslo', 10.25, '1990-01-31', '2024-01-01 10:00:00.654321'),
          (2, '13877770002', 'deleted', 'Oslo', 1, null, null),
          (3, '12', 'active', 'Oslo', 2, null, null),
          (4, null, 'Deleted', 'oslo', -0.5, '2000-02-29', '2024-01-01 10:00:00.654322'),
          (5, '13877770005', null, 'Oslo ', null, null, null),
          (6, '13877770006', 'active', '北京😀', 3, null, null),
          (7, '13877770007', 'active', '7 O''x', 4, null, null)
        """
            .formatted(engine.isMySqlFamily() ? "datetime(6)" : "timestamp(6)"));
    return db;
  }

  private static Database orders() throws SQLException {
    Database db = Engine.H2.create();
    db.script(
        """
        create table orders (id int, customer_id bigint, city varchar(9), amount numeric(30, 20));
        insert into orders values (1, 1, 'Oslo', 0.1), (2, 1, '北京😀', 0.00000000000000000001),
          (3, 2, null, 5), (4, 3, '7 O''x', 6), (5, 4, 'OSLO', 7)
        """);
    return db;
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void joinsSeeOnlyTransformedRows(Engine engine) throws SQLException {
    try (Database crm = customers(engine);
        Database sales = orders();
        Connection connection = Federated.connect(crm, sales, MASKING)) {
      assertThat(
              Rows.of(
                  connection,
                  "select c.phone, sum(o.amount), max(c.created), min(c.born), avg(c.id) = c.id"
                      + " from sales.orders o join CRM.Customers c on c.id = o.customer_id"
                      + " group by c.id, c.phone order by 1"))
          .containsExactly(
              "138****0001|0.10000000000000000001|2024-01-01 10:00:00.654321|1990-01-31|true",
              "null|7.00000000000000000000|2024-01-01 10:00:00.654322|2000-02-29|true");
      assertThat(ids(connection, "phone = '13877770001' or phone like '13877%'")).isEmpty();
      assertThat(ids(connection, "phone = '138****0005'")).containsExactly("5");
      assertThat(ids(connection, "id in (select id + 1 from customers)"))
          .containsExactly("5", "6", "7");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void aSourcesCollationDoesNotShow(Engine engine) throws SQLException {
    try (Database crm = customers(engine);
        Database sales = orders();
        Connection connection = Federated.connect(crm, sales, MASKING)) {
      assertThat(ids(connection, "city = 'Oslo'")).containsExactly("1");
      assertThat(ids(connection, "city <> 'Oslo'")).containsExactly("4", "5", "6", "7");
      assertThat(ids(connection, "not (city in ('Oslo', 'Oslo '))")).containsExactly("4", "6", "7");
      assertThat(ids(connection, "city > 'Oslo' and city < 'p'")).containsExactly("4", "5");
      assertThat(ids(connection, "city like 'o%' or city = '北京😀'")).containsExactly("4", "6");
      assertThat(ids(connection, "city in (select city from sales.orders)"))
          .containsExactly("1", "6", "7");
      assertThat(ids(connection, "id = 1.5 or id >= 6.5 or balance = -0.50"))
          .containsExactly("4", "7");
      assertThat(ids(connection, "created > '2024-01-01 10:00:00.654321'")).containsExactly("4");
      assertThat(ids(connection, "created > '2024-01-01 10:00:00.6543209'"))
          .containsExactly("1", "4");
      assertThat(ids(connection, "born < timestamp '1990-01-31 00:00:01'")).containsExactly("1");
      assertThat(Rows.of(connection, "select id from customers order by balance desc, id limit 3"))
          .containsExactly("5", "1", "7");
    }
  }

  private static List<String> ids(Connection connection, String condition) throws SQLException {
    return Rows.of(connection, "select id from crm.customers where " + condition + " order by id");
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void filtersAndJoinKeysReachTheSource(Engine engine) throws SQLException {
    // A single dirty row fails a statement, so these pass only if row 3 is never fetched.
    try (Database crm = customers(engine);
        Database sales = orders();
        Connection connection =
            Federated.connect(crm, sales, MASKING + ", \"errorLimit\": {\"record\": 0}")) {
      assertThat(ids(connection, "id = 1 or city = 'Rome'")).containsExactly("1");
      assertThat(ids(connection, "id in (select customer_id from sales.orders where id < 3)"))
          .containsExactly("1");
      for (String join : List.of("join", "left join")) {
        String sql =
            "select phone from sales.orders o %s crm.customers c on c.id = o.customer_id where o.id = 1";
        assertThat(Rows.of(connection, sql.formatted(join))).containsExactly("138****0001");
      }
      Federated.assertState(connection, "select count(*) from customers", "22000", "");
      String plan =
          String.join("\n", Rows.of(connection, "explain select city from customers where id = 1"));
      assertThat(plan)
          .contains("route: calcite", "= 1", "dx_replace")
          .doesNotContainIgnoringCase("balance");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void aRuleHoldsUnderEveryNameOfItsTable(Engine engine) throws SQLException {
    try (Database db = customers(engine);
        Connection connection = Federated.connect(db, db, MASKING)) {
      assertThat(Rows.of(connection, "select phone from sales.customers where id < 4"))
          .containsExactly("138****0001");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theClientsLoginServesASourceThatGivesNone(Engine engine) throws SQLException {
    try (Database db = customers(engine)) {
      String user = db.newUser("customers").user();
      String source = "{\"url\": \"%s\"}".formatted(db.bareUrl());
      String url = Federated.url(source, source, MASKING);
      try (Connection connection = DriverManager.getConnection(url, user, Database.PASSWORD)) {
        assertThat(
                Rows.of(
                    connection,
                    "select a.phone from customers a join sales.customers using (id) where id = 1"))
            .containsExactly("138****0001");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aViewShowsTransformedRows(Engine engine) throws SQLException {
    try (Database crm = customers(engine);
        Database sales = orders();
        Connection connection = Federated.connect(crm, sales, MASKING)) {
      assertThat(ids(connection, "id = 1")).hasSize(1);
      crm.execute(
          "create view contact as select id, phone as tel, created, balance, born from customers");
      assertThat(
              Rows.of(
                  connection,
                  "select c.* from contact c join sales.orders o on o.id = c.id where c.id < 4"))
          .containsExactly("1|138****0001|2024-01-01 10:00:00.654321|10.25|1990-01-31");
      assertThat(Rows.of(connection, "select count(*) from contact where tel = '13877770001'"))
          .containsExactly("0");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from crm.customers",
        "insert into sales.orders select id, id, phone, 1 from crm.customers",
        "create table t (id int)",
        "select 1; delete from crm.customers",
        "select * into t from crm.customers",
        "call system.exit(0)",
        "select csvread('rules.json')",
        "select * from table(jdbc('jdbc:h2:mem:', 'select 1'))",
        "select \"java.lang.System\".\"getProperty\"('user.home')",
        "select new java.io.File('x')",
        "select xmltransform('<a/>', '<b/>')",
        "select json_value('{}', '$')",
        "select next value for s",
        "with recursive t (n) as (select 1 union all select n + 1 from t) select * from t"
      })
  void anythingButAListedQueryIsRefused(String sql) throws SQLException {
    try (Database crm = customers(Engine.H2);
        Connection connection = Federated.connect(crm, crm, MASKING)) {
      Federated.assertState(connection, sql, "42501", "refused");
      assertThat(ids(connection, "true")).hasSize(5);
    }
  }

  @Test
  void aBooleanParameterMatchesMySqlsBoolean() throws SQLException {
    try (Database db = customers(Engine.MARIADB)) {
      db.script("create table t (id int, vip boolean); insert into t values (1, false), (2, true)");
      try (Connection connection = Federated.connect(db, db, MASKING);
          PreparedStatement statement =
              connection.prepareStatement("select id /* ? */ from t where vip = ? -- ?")) {
        statement.setBoolean(1, true);
        assertThat(Rows.of(statement.executeQuery())).containsExactly("2");
      }
    }
  }

  @Test
  void aValueThatNoTypeHoldsIsRefused() throws SQLException {
    try (Database db = customers(Engine.POSTGRES)) {
      db.script("create table odd as select 'NaN'::numeric as n, 'infinity'::date as d, 1 as id");
      try (Connection connection = Federated.connect(db, db, MASKING)) {
        Federated.assertState(connection, "select n from odd", "42501", "column n");
        Federated.assertState(connection, "select d from odd", "42501", "column d");
        assertThat(Rows.of(connection, "select id from odd")).containsExactly("1");
      }
    }
  }

  @Test
  void aSourcesErrorKeepsItsStateAndLeavesTheConnectionUsable() throws SQLException {
    try (Database db = customers(Engine.POSTGRES)) {
      db.script("create table t as select 1 as id");
      try (Connection connection = Federated.connect(db, db, MASKING)) {
        assertThat(Rows.of(connection, "select id from t")).containsExactly("1");
        db.script("drop table t");
        Federated.assertState(connection, "select id from t", "42P01", "");
        assertThat(ids(connection, "id = 1")).containsExactly("1");
      }
    }
  }

  @Test
  void aFailedConnectNamesTheSourceAndLeavesNothingOpen() throws SQLException {
    try (Database db = customers(Engine.H2);
        Connection own = db.connect()) {
      String url = Federated.url(Federated.source(db), Federated.source(db, "pubic"), MASKING);
      assertThatThrownBy(() -> DriverManager.getConnection(url))
          .hasMessageContainingAll("\"sales\"", "pubic", "PUBLIC");
      assertThat(Rows.of(own, "select count(*) from information_schema.sessions"))
          .containsExactly("1");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void metadataAgreesWithResults(Engine engine) throws SQLException {
    String rules =
        """
        "tables": {"crm.customers": {"transformer": [
          {"name": "dx_digest", "parameter": {"column": "id", "paras": ["md5", "toLowerCase"]}},
          {"name": "dx_aviator", "parameter": {"column": "tag", "code": "'x'", "adds": {"tag": "varchar"}}},
          {"name": "dx_hide", "parameter": {"column": "phone"}}]}}
        """;
    try (Database crm = customers(engine);
        Database sales = orders();
        Connection connection = Federated.connect(crm, sales, rules);
        Statement statement = connection.createStatement()) {
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(Rows.of(meta.getSchemas())).containsExactly("crm|null", "sales|null");
      assertThat(Rows.of(meta.getTables(null, "sales", "%", new String[] {"TABLE"})))
          .singleElement()
          .asString()
          .startsWith("null|sales|ORDERS|TABLE");
      assertThat(Rows.of(meta.getPrimaryKeys(null, "crm", "customers"))).isEmpty();
      ResultSetMetaData result = statement.executeQuery("select * from customers").getMetaData();
      ResultSet columns = meta.getColumns(null, "crm", "customers", null);
      List<String> names = new ArrayList<>();
      while (columns.next()) {
        int position = columns.getInt("ORDINAL_POSITION");
        names.add(columns.getString("COLUMN_NAME").toLowerCase(Locale.ROOT));
        assertThat(columns.getString("COLUMN_NAME")).isEqualTo(result.getColumnLabel(position));
        assertThat(columns.getInt("DATA_TYPE")).isEqualTo(result.getColumnType(position));
      }
      assertThat(names)
          .containsExactly("id", "status", "city", "balance", "born", "created", "tag");
      assertThat(result.getColumnType(1)).isEqualTo(Types.VARCHAR);
      Federated.assertState(connection, "select phone from customers", "42703", "phone");
    }
  }

  /** Connects and reads the metadata, and then runs a query. */
  static final class ConnectThenQuery {
    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0])) {
        Rows.of(connection.getMetaData().getColumns(null, null, null, null));
        System.out.println("querying");
        Rows.of(connection, "select * from customers");
      }
    }
  }

  @Test
  void calciteLoadsOnlyForAQuery() {
    String out =
        ChildJvm.current()
            .in(Project.file(""))
            .options("-verbose:class")
            .run(ConnectThenQuery.class, "jdbc:dxtransform:config=conf/federated.json")
            .out();
    assertThat(out.indexOf("org.apache.calcite")).isGreaterThan(out.indexOf("querying"));
    assertThat(out.indexOf("querying")).isPositive();
  }

  @Test
  void theExampleRulesWorkOnJava8() {
    String sql =
        "select c.phone, sum(o.amount) from crm.customers c"
            + " join sales.orders o on o.customer_id = c.id where c.city = '北京' group by c.phone";
    String url = "jdbc:dxtransform:config=conf/federated.json";
    ChildJvm jvm =
        ChildJvm.java8().in(Project.file("")).stdin(sql).options("-Dfile.encoding=UTF-8");
    assertThat(jvm.command("query", "--url", url, "--format", "csv").lines())
        .containsExactly("PHONE,sum", "138****5678,155.50");
  }
}
