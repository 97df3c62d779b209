package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A subquery has no key, no row type and only some columns. None of that may show. */
class RewriteExactnessTest {
  @Test
  void aRowHasAllItsColumnsHoweverItIsNamed() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 20)) {
      shop.assertSame(
          "select l.* from customers p, lateral (select p.*) l",
          "select to_json(l) from (select * from customers) p, lateral (select p.*, 1 one) l",
          "select (select to_json(x) from (select p.*) x) from customers p",
          "select s.json_build_array from (select * from customers) s",
          "select s.quote_literal from (select * from customers) s where s.id < 5",
          "with s as (select * from customers) select s.jsonb_build_array, s.id from s",
          "select c.json_build_array from customers c");
    }
  }

  @Test
  void aWholeRowKeepsItsTypeAndItsColumnNames() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 20)) {
      shop.assertSame(
          "select c, pg_typeof(c), c.pg_typeof, pg_typeof(c.*), c::text from customers c",
          "select customers from customers order by customers",
          "select (c).*, (c).phone from customers c",
          "select (c).*, (c).phone from (select c from customers c) s",
          "select (array_agg(c order by id))[2].phone from customers c",
          "select to_json(t), t.to_json, to_json(t.*), (t).*, t.a from customers t (a, b)",
          "select c, c is null, to_json(c.*) from orders o left join customers c using (id)",
          "select c, count(*) from customers c, orders group by c",
          "select to_json(c), count(*) from customers c, orders group by c.id order by c.id",
          "select id from customers c where c in (select d from customers d where id < 4)",
          "select count(distinct c), count(c.*) from customers c",
          "select row(c.*), (c.*, 1), (select c) from customers c",
          "select name from customers name order by name",
          "select id as c, 1 c2, extract(year from date '2020-01-01') from customers year, customers c2 (i)",
          "select jsonb_populate_record(c, '{\"id\": 0}') from customers c");
    }
  }

  @Test
  void aRowWhoseTypeTheSourceLacksIsRefusedWhereTheTypeShows() throws SQLException {
    String rules =
        """
        {"tables": {"t": {"transformer": [{"name": "dx_mask", "parameter": {"column": "n"}}]}}}
        """;
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select 1 as id, 42 as n");
      try (Connection masked = db.masked(Project.write("rules.json", rules))) {
        assertThat(Rows.of(masked, "select to_json(t), t::text from t"))
            .containsExactly("{\"id\":1,\"n\":\"**\"}|(1,**)");
        for (String sql : List.of("select t from t", "select to_json(x) from t x (a)")) {
          assertThatThrownBy(() -> Rows.of(masked, sql))
              .hasFieldOrPropertyWithValue("SQLState", "42501");
        }
      }
    }
  }

  @Test
  void aValueThatOutgrewItsColumnIsNotCutToFitTheRowsType() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 3)) {
      shop.source.execute("alter table customers alter phone type varchar(5) using '12345'");
      try (Connection masked = shop.source.masked(Shop.rules())) {
        assertThat(Rows.of(masked, "select to_json(c) ->> 'phone' from customers c where id = 1"))
            .containsExactly("123****");
        assertThatThrownBy(() -> Rows.of(masked, "select c from customers c"))
            .hasMessageContaining("too long for the type of the whole row");
      }
    }
  }

  @Test
  void groupingSetsThatAllHaveTheKeyGiveTheOtherColumns() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 20)) {
      String select = "select id, name, phone, status, score, count(*) from customers group by ";
      shop.assertSame(
          select + "grouping sets ((id), (id, status))",
          select + "grouping sets (id, (score, id))",
          select + "id, rollup (status, score)",
          select + "cube (status, phone), 1",
          select + "distinct id, rollup ((status, score), status)",
          select + "(id, name)",
          "select id, count(phone) from customers group by rollup (id)");
    }
  }

  @Test
  void aViewMaySearchAndFindCycles() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 20)) {
      String walk =
          "create view %s as with recursive w (id, phone) as (select id, phone from customers"
              + " where id < 4 union all select c.id, c.phone from customers c join w"
              + " on c.id = w.id %% 3 + 1) %s select w.id, w.phone, seen from w";
      shop.both(
          walk.formatted("plain", "cycle id set seen using path"),
          walk.formatted("marked", "cycle id, phone set seen to 'y' default 'n' using path"),
          walk.formatted(
              "sized", "cycle id set seen to varchar(2) 'y' default varchar(2) 'n' using p"),
          walk.formatted("ordered", "search depth first by id set o cycle id set seen using path"),
          walk.formatted("broad", "search breadth first by id set o cycle id set seen using p"));
      shop.assertSame("table plain", "table marked", "table sized", "table ordered", "table broad");
    }
  }

  @Test
  void narrowingDoesNotTakeAStatementPastTheMostParameters() throws SQLException {
    String sql = "select count(*) from customers where name::int > 0 and id in (%s?)";
    try (Shop shop = new Shop(Engine.POSTGRES, 20);
        Connection masked = shop.source.masked(Shop.rules());
        PreparedStatement many = masked.prepareStatement(sql.formatted("?,".repeat(39_999)))) {
      for (int i = 1; i <= 40_000; i++) {
        many.setInt(i, i);
      }
      assertThat(Rows.of(many.executeQuery())).containsExactly("17");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void aLoginNeedsGrantsOnlyOnTheColumnsThatItAndTheStepsRead(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 20)) {
      Database reader = shop.source.newUser("orders");
      shop.source.execute("grant select (id, phone, status) on customers to " + reader.grantee());
      for (String pushdown : List.of("pushdown=true", "pushdown=false")) {
        try (Connection masked = reader.masked(Shop.rules(), pushdown);
            Connection copy = shop.copy.connect()) {
          for (String sql :
              List.of(
                  "select phone from customers",
                  "select count(*), max(phone) from customers",
                  "select upper(phone) as name, count(*) as score from customers group by 1 order by score, name",
                  "select c.id, c.phone, sum(amount) from customers c join orders using (id) group by c.id, c.phone")) {
            assertThat(shop.answer(masked, sql)).as(sql).isEqualTo(shop.answer(copy, sql));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void aLoginNeedsNoGrantOnTheKey(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 20)) {
      Database reader = shop.source.newUser();
      shop.source.execute("grant select (phone, status) on customers to " + reader.grantee());
      for (String pushdown : List.of("pushdown=true", "pushdown=false")) {
        try (Connection masked = reader.masked(Shop.rules(), pushdown)) {
          assertThat(Rows.of(masked, "select phone from customers")).hasSize(17);
          assertThat(Rows.of(masked, "select max(upper(phone)), count(*) from customers"))
              .containsExactly("138****0019|17");
        }
      }
    }
  }

  @Test
  void h2FailsOnNothingThatItsTablesAnswer() throws SQLException {
    try (Shop shop = new Shop(Engine.H2, 20)) {
      shop.both(
          "alter table customers add photo blob default X'01'",
          "alter table orders add big bigint default 9999999999");
      shop.assertSame(
          "select id from customers where photo > X'' and cast(name as int) > 0",
          "select upper(phone) from customers where score in (select big from orders)");
      String rules =
          """
          {"tables": {"customers": {"transformer": [{"name": "dx_mask", "parameter": {"column": "name"}}]}}}
          """;
      try (Connection masked = shop.source.masked(Project.write("rules.json", rules))) {
        String sql = "select name from customers where score in (select big from orders)";
        assertThat(Rows.of(masked, sql)).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aGroupedBitStaysABit(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 20)) {
      shop.both("alter table customers add vip bit(1)", "update customers set vip = id > 5");
      shop.assertSame("select vip, count(*) from customers group by vip");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void labelsAreTheCopys(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 20)) {
      shop.assertSame(
          "select (select max(phone) from customers) end, (select min(id) from customers) year",
          "select case when 1 then (select max(phone) from customers) end",
          "select 1--1, upper(phone) from customers",
          "select {fn ucase(phone)}, {fn concat(name, {fn lcase(phone)})} from customers",
          "select {fn ucase((select max(phone) from customers))}",
          "select {d '2024-01-01'}, {fn now()} is null, phone from customers");
    }
  }
}
