package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NamesTest {
  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void viewsOverProtectedTablesAreExpanded(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      shop.both(
          "create view contact as select id, name, phone as tel from customers where score <> 3",
          "create view renamed (a, b) as select id, upper(tel) from contact",
          "create view spent as select c.tel, sum(o.amount) total from contact c join orders o on o.customer_id = c.id group by c.tel",
          "create view big as select * from orders where amount > 4");
      shop.assertSame(
          "select * from contact",
          "select * from renamed where a < 20",
          "select $schema.contact.tel from $schema.contact where id = 2",
          "select * from spent",
          "select r.b, big.amount from renamed r join big on big.id = r.a",
          "select count(*) from contact a, contact b where a.tel = b.tel");
      if (engine != Engine.H2) {
        shop.assertSame("with orders as (select 1 id) select * from spent");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aViewIsExpandedOnlyForAUserWhoMayReadItsTables(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      shop.both(
          "create view contact as select id, phone as tel from customers",
          "create view outer_contact as select * from contact",
          "create view sales as select c.phone from customers c join orders o on o.id = c.id");
      Database user = shop.source.newUser("customers", "contact", "outer_contact", "sales");
      if (engine.isMySqlFamily()) {
        shop.source.execute("grant show view on " + user.name() + ".* to " + user.grantee());
      }
      try (Connection masked = user.masked(Shop.rules())) {
        assertThat(Rows.of(masked, "select upper(tel) from outer_contact where id in (1, 10)"))
            .containsExactly("138****0001");
        shop.assertRefused(masked, "select * from sales");
      }
      Path ownRule =
          Project.write(
              "rules.json",
              """
              {"allow": ["sales"], "tables": {"sales": {"transformer": [
                {"name": "dx_substr", "parameter": {"column": "phone", "paras": [0, 1]}}]}}}
              """);
      try (Connection masked = user.masked(ownRule)) {
        assertThat(Rows.of(masked, "select distinct phone from sales where phone is not null"))
            .containsExactly("1");
      }
    }
  }

  @Test
  void rowSecurityThatWouldDifferIsRefused() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100)) {
      shop.source.execute(
          "alter table customers enable row level security",
          "create policy low on customers using (id < 3)",
          "create view as_owner as select phone from customers",
          "create view as_reader with (security_invoker, security_barrier) as select phone from customers",
          "alter table orders enable row level security",
          "create policy peek on orders using (exists (select from customers where phone like '13877%'))");
      Database user = shop.source.newUser("customers", "orders", "as_owner", "as_reader");
      try (Connection masked = user.masked(Shop.rules())) {
        assertThat(Rows.of(masked, "select * from as_reader"))
            .containsExactly("138****0001", "138****0002");
        shop.assertRefused(masked, "select * from as_owner", "select count(*) from orders");
      }
    }
  }

  @Test
  void childrenTakeTheirParentsChainByName() throws SQLException {
    Path rules =
        Project.write(
            "rules.json",
            """
            {"tables": {
              "calls*": {"transformer": [{"name": "dx_pad", "parameter": {"columnIndex": 1, "paras": ["l", 3, "x"]}},
                                         {"name": "dx_replace", "parameter": {"columnIndex": 1, "paras": [0, 0, "+"]}}]},
              "secret_child": {"transformer": [{"name": "dx_substr", "parameter": {"column": "v", "paras": [0, 1]}}]}}}
            """);
    try (Database db = Engine.POSTGRES.create()) {
      db.script(
          """
          create table calls (id int, phone text) partition by range (id);
          create table calls_a (phone text, id int);
          alter table calls attach partition calls_a for values from (0) to (9);
          create table open_parent (v text);
          create table secret_child () inherits (open_parent);
          insert into calls values (1, '12345'); insert into open_parent values ('open'); insert into secret_child values ('secret')
          """);
      try (Connection masked = db.masked(rules)) {
        db.execute(
            "create table later partition of calls for values from (9) to (99)",
            "insert into calls values (10, '67890')");
        assertThat(Rows.of(masked, "select * from calls")).containsExactly("1|+123", "10|+678");
        assertThat(Rows.of(masked, "select * from calls_a")).containsExactly("+123|1");
        assertThat(Rows.of(masked, "select max(phone) from later")).containsExactly("+678");
        assertThat(Rows.of(masked, "select * from only open_parent")).containsExactly("open");
        assertThatThrownBy(() -> Rows.of(masked, "select * from open_parent"))
            .hasMessageContaining("public.secret_child");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void namesFollowTheSession(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      boolean mysql = engine.isMySqlFamily();
      String home = shop.source.schema();
      String other = mysql ? shop.copy.name() : engine == Engine.H2 ? "OTHER" : "other";
      if (!mysql) {
        shop.source.execute("create schema other");
      }
      shop.source.execute(
          "create view people as select id, phone from customers",
          "create table " + other + ".people (id int, phone varchar(11))",
          "insert into " + other + ".people values (1, 'plain')");
      try (Connection masked = shop.source.masked(Shop.rules())) {
        if (mysql) {
          masked.setCatalog(other);
        } else {
          masked.setSchema(other);
        }
        PreparedStatement lookup = masked.prepareStatement("select phone from people where id = 1");
        assertThat(Rows.of(lookup.executeQuery())).containsExactly("plain");
        masked
            .createStatement()
            .execute(
                mysql
                    ? "use " + home
                    : engine == Engine.H2 ? "set schema public" : "set search_path = public");
        assertThat(Rows.of(lookup.executeQuery())).containsExactly("138****0001");
        if (engine == Engine.POSTGRES) {
          masked.setAutoCommit(false);
          Savepoint before = masked.setSavepoint();
          masked.setSchema(other);
          assertThat(Rows.of(lookup.executeQuery())).containsExactly("plain");
          masked.rollback(before);
          assertThat(Rows.of(lookup.executeQuery())).containsExactly("138****0001");
          masked.createStatement().execute("set local search_path = other");
          assertThat(Rows.of(lookup.executeQuery())).containsExactly("plain");
          masked.commit();
          assertThat(Rows.of(lookup.executeQuery())).containsExactly("138****0001");
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void whatIsMadeAfterConnectIsSeenAtOnce(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100);
        Connection masked = shop.source.masked(Shop.rules())) {
      assertThat(Rows.of(masked, "select phone from customers where id = 1"))
          .containsExactly("138****0001");
      assertThatThrownBy(() -> Rows.of(masked, "select * from late"))
          .isInstanceOf(SQLException.class)
          .hasMessageNotContaining("dxtransform");
      shop.source.execute(
          "create view late as select id, phone from customers",
          "alter table customers add extra int default 7");
      assertThat(Rows.of(masked, "select * from late where id = 1"))
          .containsExactly("1|138****0001");
      assertThat(Rows.of(masked, "select extra, phone from customers where id = 1"))
          .containsExactly("7|138****0001");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aStepsIndexKeepsItsColumn(Engine engine) throws Exception {
    Path rules =
        Project.write(
            "rules.json",
            """
            {"tables": {"customers": {"transformer": [
              {"name": "dx_substr", "parameter": {"columnIndex": 2, "paras": [0, 3]}}]}}}
            """);
    try (Shop shop = new Shop(engine, 20)) {
      try (Connection open = shop.source.masked(rules)) {
        assertThat(Rows.of(open, "select phone, status from customers where id = 1"))
            .containsExactly("138|active");
        shop.source.execute("alter table customers add code int first");
        Thread.sleep(1100);
        assertThatThrownBy(() -> Rows.of(open, "select phone from customers"))
            .hasFieldOrPropertyWithValue("SQLState", "42501");
      }
    }
  }

  @Test
  void aRedefinedViewIsSeenWithinFiveSeconds() throws SQLException, InterruptedException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100)) {
      shop.source.execute("create view v as select 'none'::text as phone");
      try (Connection masked = shop.source.masked(Shop.rules());
          PreparedStatement read = masked.prepareStatement("select min(phone) from v")) {
        assertThat(Rows.of(read.executeQuery())).containsExactly("none");
        shop.source.execute("create or replace view v as select phone::text from customers");
        Thread.sleep(5000);
        assertThat(Rows.of(read.executeQuery())).containsExactly("138****0001");
      }
    }
  }

  @Test
  void tablesOfOneNameInTwoSchemasStayApart() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100)) {
      shop.both(
          "create schema other",
          "create table other.customers as select * from customers where id = 2");
      shop.assertSame(
          "select public.customers.phone, other.customers.phone from public.customers, other.customers",
          "select (select public.customers.id + customers.id from other.customers) from public.customers");
    }
  }
}
