package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RewriteTest {
  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void everydayStatementsGiveTheCopysAnswer(Engine engine) throws SQLException {
    engine.skipIfAmong(Engine.MARIADB_CONNECTOR_J);
    try (Shop shop = new Shop(engine, 100)) {
      shop.assertSame(
          "select upper(phone), length(phone) from customers",
          "select count(*), min(phone), max(phone), min(id), max(id), count(phone) from customers",
          "select count(*) from (select * from customers) dbvrcnt",
          "select * from (select id, phone as tel from customers where id < 30) z_q where id > 5",
          "select id from customers where phone = '138****0001'",
          "select (select phone from customers where id = 1)",
          "select $schema.customers.id, $schema.customers.id + 1 from $schema.customers",
          "select o.id, c.phone from orders o left join customers c on c.id = o.customer_id where c.id is null",
          "select o.id, c.phone from customers c right join orders o on c.id = o.customer_id and c.id < 9",
          "select * from orders join customers using (id) where orders.id < 25",
          "select * from orders natural join customers",
          "select c.id, c.name, c.phone, count(*) from customers c join orders o on o.customer_id = c.id group by c.id",
          "select phone from customers union select name from customers",
          "select {d '2024-01-01'}, phone from customers where {ts '2024-01-01 00:00:00'} is not null",
          "with t as (select * from customers) select phone from t where id < 20",
          "select id, rank() over (order by phone) r from customers",
          "select id from orders o where exists (select * from customers c where c.id = o.id)",
          "select {fn ucase(c.phone)} p from {oj orders o left outer join customers c on c.id = o.id}",
          "select id, phone from customers order by id desc limit 7 offset 9",
          "select id from customers where id between 5 and 20 and case when id > 1 and id = 9 and id < 99 then 0 else 1 end = 1");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aHiddenRowNeitherFailsAStatementNorShowsInAWarning(Engine engine) throws SQLException {
    String number = engine.isMySqlFamily() ? "cast(%s as signed)" : "cast(%s as int)";
    String quotient = engine.isMySqlFamily() ? "exp(800 - 700 * %s)" : "10 / %s";
    try (Shop shop = new Shop(engine, 100)) {
      shop.both("create index by_name on customers (name)");
      shop.assertSame(
          "select id from customers where id = 10 and " + number.formatted("name") + " = 1",
          "select id from customers where " + number.formatted("name") + " > 1050",
          "select id from customers where " + quotient.formatted("score") + " > 2",
          "select id from customers where " + quotient.formatted("coalesce(score, 0)") + " > 2",
          "select n from (select name as n from customers) t where "
              + number.formatted("n")
              + " > 9",
          "select n from (select "
              + number.formatted("name")
              + " as n from customers) t where n > 9",
          "with t (a, b) as (select id, name from customers) select a from t where "
              + number.formatted("b")
              + " > 9",
          "select o.id from orders o join customers c on "
              + number.formatted("c.name")
              + " = o.id + 1000",
          "select name from customers group by name having " + number.formatted("name") + " > 9");
      if (engine != Engine.POSTGRES) {
        shop.assertSame(
            "select id from customers where name = 1001",
            "select o.id from orders o join customers c on c.name = o.id",
            "select id from orders where id + 1000 in (select name from customers)");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aNumberBoundAgainstTextShowsNoHiddenRow(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100);
        Connection masked = shop.source.masked(Shop.rules());
        PreparedStatement lookup =
            masked.prepareStatement("select id from customers where name = ?")) {
      lookup.setString(1, "1002");
      assertThat(Rows.of(lookup.executeQuery())).containsExactly("2");
      lookup.setInt(1, 1001);
      if (engine == Engine.POSTGRES) {
        assertThatThrownBy(lookup::executeQuery).hasMessageContaining("operator does not exist");
      } else {
        assertThat(Rows.of(lookup.executeQuery())).containsExactly("1");
        assertThat((Throwable) lookup.getWarnings()).isNull();
      }
    }
  }

  @Test
  void postgresKeepsItsWholeDialect() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100)) {
      shop.assertSame(
          "table customers",
          "select 1 as from, 2 as as, phone as table from customers",
          "select id from only (customers)",
          "select a, c from customers t (a, b, c) where a < 9",
          "select to_json(c), c.to_jsonb, row(c.*)::text from customers c",
          "select count(*) from customers tablesample bernoulli (50) repeatable (3) where false",
          "select id from customers where phone is distinct from '138****0001'",
          "select id from customers where to_jsonb(phone) ? '138****0001'",
          "select phone from U&\"\\0063ustomers\"",
          "select status, score, count(*) from customers group by grouping sets ((status), (score))",
          "select c.*, count(*) from customers c join orders o using (id) group by 1",
          "with customers as (select * from customers where id < 12) select * from customers",
          "with recursive a as (select * from customers), customers as (select 1 id) select * from a",
          "select * from (with customers as (select 1 id) select * from customers) a, customers c where c.id = a.id",
          "select j.* from (customers c join orders o using (id)) j",
          "set standard_conforming_strings = off ;; select 'it\\'s', phone from customers -- '",
          "select 1; select phone from customers");
      shop.both("alter table customers add doc json default '{\"a\":  1}'");
      shop.assertSame("select c.*, doc ->> 'a', count(*) from customers c, orders group by c.id");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void mysqlKeepsItsWholeDialect(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      shop.both(
          "alter table customers add tier enum('z', 'a') default 'z'",
          "update customers set tier = 'a' where id > 50");
      shop.assertSame(
          "select PHONE from `customers` c use index (primary) where c.ID = 1 # from orders",
          "select upper(c.phone) from orders o force index for order by (primary), customers c where c.id = o.id",
          "select straight_join c.phone from orders o straight_join customers c on c.id = o.id",
          "select \"it\\\"s\", 1--1, phone from customers",
          "select tier, count(*), max(phone) from customers group by tier order by tier",
          "select score, count(phone) from customers group by score with rollup",
          "with customers as (select * from customers where id < 12) select * from customers",
          "select id, phone from customers order by id limit 5, 9",
          "select c.phone from ((customers c)) join orders using (id)",
          "set sql_mode = 'ANSI_QUOTES' ;; select upper(\"phone\") p from \"customers\"");
      String plainBackslash =
          "set sql_mode = 'NO_BACKSLASH_ESCAPES' ;; select '\\', upper(phone) from customers -- '";
      if (engine == Engine.MARIADB) {
        shop.assertSame(plainBackslash);
      } else {
        try (Connection masked = shop.source.masked(Shop.rules())) {
          assertThatThrownBy(() -> shop.answer(masked, plainBackslash))
              .hasMessageContaining("Connector/J does not follow");
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void keyLookupsAndJoinsKeepTheirIndexes(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 5000);
        Connection masked = shop.source.masked(Shop.rules());
        Connection real = shop.source.connect()) {
      shop.source.execute(engine.isMySqlFamily() ? "analyze table customers, orders" : "analyze");
      for (String sql :
          List.of(
              "select upper(phone) from customers where id = 42",
              "select id from customers where id = 42 and lower(name) = 'x'",
              "select * from (select id as k, upper(phone) p from customers) t where k = 42",
              "select c.phone from orders o join customers c on c.id = o.customer_id where o.id = 5",
              "select c.phone from orders o join customers c on c.id = o.customer_id where o.id = 5 and lower(c.name) <> 'x'")) {
        String sent = Shop.plan(masked, sql).split("sql: ", 2)[1];
        String plan = Shop.plan(real, sent);
        assertThat(plan)
            .as(sent)
            .doesNotContainPattern(
                "Seq Scan on customers|\\|ALL\\||Table scan on dx_row|CUSTOMERS.tableScan");
        assertThat(Shop.plan(real, "select name from customers where score = 3"))
            .containsPattern("Seq Scan on customers|\\|ALL\\||Table scan|CUSTOMERS.tableScan");
      }
    }
  }

  @Test
  void postgresKeepsIndexesForSubqueriesAndCallsThatCannotFail() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 5000);
        Connection masked = shop.source.masked(Shop.rules());
        Connection real = shop.source.connect()) {
      shop.both("create index on customers (lower(name))", "analyze");
      for (String sql :
          List.of(
              "select phone from customers where lower(name) = '1042'",
              "select * from (select lower(name) as n from customers) t where n = '1042'",
              "select phone from customers where id in (select customer_id from orders where orders.id < 3)")) {
        assertThat(Shop.plan(real, Shop.plan(masked, sql).split("sql: ", 2)[1]))
            .as(sql)
            .doesNotContain("Seq Scan on customers");
        shop.assertSame(sql);
      }
      String failing = "(select 1 / (amount - amount) from orders limit 1)";
      shop.assertSame(
          "select id from customers where lower(name)::int > 5990",
          "select n from (select lower(name) as n from customers) t where n::int > 5990",
          "select id from customers where substr(name, 1, score - 1) = '1042'",
          "select id from customers where id in (select id from customers where name::int > 5990)");
      for (String test : List.of("=", "not in")) {
        String sql =
            "select id from customers where name = 'HIDDEN 10' and score " + test + failing;
        assertThat(Rows.of(masked, sql)).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void stagingIsNarrowedAndBounded(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 5000);
        Connection masked =
            shop.source.masked(
                Shop.rules(
                    "\"maxMemory\": 20000, \"maxDisk\": 0", "\"dirtyLog\": {\"path\": \"log\"}"),
                "pushdown=false")) {
      String narrow =
          "select upper(c.phone) from orders o join customers c on c.id = o.id where c.id between 1 and 2";
      assertThat(Rows.of(masked, narrow)).containsExactlyInAnyOrder("138****0001", "138****0002");
      assertThat(Shop.plan(masked, narrow).split("fetch: |sql: ")[1])
          .containsIgnoringCase("between 1 and 2")
          .doesNotContainIgnoringCase("score");
      for (String join :
          List.of(
              "orders o join customers c on c.id = o.customer_id where o.id = 2",
              "orders o left join customers c on o.customer_id = c.id where o.id = 2",
              "orders o join customers c using (id) where o.id = 15",
              "customers c, orders o, orders p where c.id = o.customer_id and o.id = p.id and p.id = 2")) {
        assertThat(Rows.of(masked, "select upper(c.phone) from " + join))
            .containsExactly("138****0015");
      }
      assertThat(Rows.of(masked, "select count(*), max(phone), min(id) from customers"))
          .containsExactly("4400|138****4999|1");
      assertThatThrownBy(() -> Rows.of(masked, "select upper(phone) from customers"))
          .hasMessageContaining("maxMemory")
          .hasFieldOrPropertyWithValue("SQLState", "54000");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void aStageLargerThanOnePacketStillArrives(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 400)) {
      shop.both(
          "alter table customers add notes text",
          "update customers set notes = repeat('\"é', 20000)");
      shop.assertSame("select count(distinct phone), sum(char_length(notes)) from customers");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void explainShowsOurPlanAndNoValue(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100);
        Connection masked = shop.source.masked(Shop.rules());
        Connection staging = shop.source.masked(Shop.rules(), "pushdown=false")) {
      assertThat(Shop.plan(masked, "select phone from customers"))
          .contains("route: stream", "dx_replace", "sql: SELECT");
      assertThat(Shop.plan(masked, "analyze select upper(phone) from customers"))
          .contains("route: rewrite", "steps run in SQL")
          .doesNotContainPattern(Shop.MARKER);
      assertThat(Shop.plan(staging, "select upper(phone) from customers"))
          .contains("staged, because pushdown is off");
      assertThat(Shop.plan(masked, "select * from orders"))
          .doesNotContain("route:")
          .containsIgnoringCase("orders");
    }
  }
}
