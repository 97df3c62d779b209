package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalTest {
  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void writesAreRefusedAndChangeNothing(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100);
        Connection real = shop.source.connect()) {
      List<String> before = shop.answer(real, "select * from customers ;; select * from orders");
      shop.assertRefused(
          "update customers set score = 1",
          "delete from orders",
          "insert into orders select id + 1000, id, 1 from customers",
          "create table stolen as select phone from customers",
          "drop table orders",
          "alter table customers rename to people",
          "select 1; delete from orders");
      assertThat(shop.answer(real, "select * from customers ;; select * from orders"))
          .isEqualTo(before);
    }
  }

  @Test
  void postgresWaysRoundAreRefused() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100)) {
      shop.source.script(
          """
          create function peek(int) returns text language sql as 'select phone from customers where id = $1';
          create function peek2(int, int) returns text language sql as 'select phone from customers where id = $1';
          create operator ### (leftarg = int, rightarg = int, function = peek2);
          create function keep(text, int) returns text language sql as 'select phone from customers where id = $2';
          create aggregate gather(int) (sfunc = keep, stype = text);
          create domain probe as int check (peek(value) like '13877%');
          create view calling as select peek(1);
          create view sampled as select histogram_bounds::text from pg_stats;
          create materialized view frozen as select phone from customers
          """);
      shop.assertRefused(
          "select peek(1)",
          "select public.\"peek\" (1)",
          "select {fn peek(1)}",
          "select (1).peek",
          "select g.peek from generate_series(1, 2) g",
          "select 1 ### 1",
          "select gather(1)",
          "select 1::probe",
          "select * from calling",
          "select * from sampled",
          "select * from frozen",
          "select * from pg_stat_activity",
          "select pg_read_file('PG_VERSION')",
          "select ts_stat('select to_tsvector(phone) from customers')",
          "select ctid from customers",
          "select c.xmin from customers c",
          "select * from customers for update",
          "with gone as (delete from orders returning 1) select * from gone",
          "copy customers to stdout",
          "fetch all from \"C_1\"",
          "select phone from cus{oj}tomers{x}",
          "set transaction read write",
          "set default_transaction_read_only = off",
          "select set_config('transaction_read_only', 'off', false)",
          "select set_config('search_path', 'public', false) from orders",
          "set client_encoding = 'SJIS'",
          "set search_path = public; select * from customers");
    }
  }

  @Test
  void aCursorOfOursCannotBeReadByName() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100);
        Connection masked = shop.source.masked(Shop.rules())) {
      masked.setAutoCommit(false);
      Statement scan = masked.createStatement();
      scan.setFetchSize(5);
      scan.executeQuery("select * from customers").next();
      ResultSet cursors = masked.createStatement().executeQuery("select 'C_1'::refcursor");
      assertThat(cursors.next()).isTrue();
      assertThatThrownBy(() -> cursors.getObject(1))
          .hasMessageContaining("refused to read a cursor");
      assertThatThrownBy(() -> Rows.of(masked, "select name from pg_cursors"))
          .hasMessageContaining("refused");
    }
  }

  @Test
  void theSessionStaysReadOnlyAfterAReset() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100);
        Connection masked = shop.source.masked(Shop.rules())) {
      masked.setReadOnly(false);
      assertThat(shop.answer(masked, "reset all ;; show transaction_read_only")).endsWith("on");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void mysqlWaysRoundAreRefused(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      shop.source.execute(
          "create function peek() returns text reads sql data return (select phone from customers where id = 1)",
          "create procedure dump() select phone from customers",
          "create view calling as select peek() p");
      shop.assertRefused(
          "select 1 /*! , phone from customers */",
          "select 1 /*M! , phone from customers */",
          "handler customers open",
          "select phone into @p from customers where id = 1",
          "select phone from customers into outfile 'stolen'",
          "set @p = (select phone from customers where id = 1)",
          "show tables where (select phone from customers where id = 1) like '13877%'",
          "select peek()",
          "select `PEEK` ()",
          "select * from calling",
          "call dump",
          "do peek()",
          "prepare p from 'select phone from customers'",
          "select load_file('auto.cnf')",
          "select 1.from customers",
          "select * from "
              + (engine == Engine.MYSQL
                  ? "information_schema.column_statistics"
                  : "mysql.column_stats"),
          "show processlist",
          "set names gbk",
          "set session transaction read write",
          "set global max_connections = 5",
          "begin not atomic select phone from customers; end");
      shop.assertSame(
          "select @p := phone from customers where id in (1, 10) ;; select @p",
          "show create table orders ;; describe customers ;; select 1 from dual");
    }
  }

  @Test
  void h2WaysRoundAreRefused() throws SQLException {
    try (Shop shop = new Shop(Engine.H2, 100)) {
      shop.source.execute(
          "create alias env for 'java.lang.System.getenv(java.lang.String)'",
          "create linked table linked ('org.h2.Driver', '"
              + shop.source.bareUrl()
              + "', 'sa', '"
              + Database.PASSWORD
              + "', 'CUSTOMERS')",
          "create synonym other_name for customers",
          "create materialized view frozen as select phone from customers",
          "create sequence counter");
      shop.assertRefused(
          "script",
          "select csvwrite('stolen.csv', 'select phone from customers')",
          "call csvwrite('stolen.csv', 'select phone from customers')",
          "select * from csvread('stolen.csv')",
          "select * from linked",
          "select * from frozen",
          "select env('HOME')",
          "select * from old table (delete from customers)",
          "select next value for counter",
          "select _rowid_ from customers",
          "set @p = select phone from customers where id = 1",
          "set mode mssqlserver",
          "execute immediate 'select phone from customers'",
          "with customers as (select 1) select * from customers");
      try (Connection masked = shop.source.masked(Shop.rules())) {
        assertThat(
                Rows.of(
                    masked, "select upper(v.phone) from (other_name) v where id in (1, 10) // '"))
            .containsExactly("138****0001");
      }
    }
  }

  @Test
  void allowListsTheExceptions() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 100)) {
      shop.source.execute(
          "create function twice(int) returns int language sql as 'select 2 * $1 from customers limit 1'",
          "create materialized view total as select count(*) from customers",
          "create extension citext");
      try (Connection masked =
          shop.source.masked(Shop.rules("\"allow\": [\"public.twice\", \"public.total\"]"))) {
        assertThat(
                Rows.of(
                    masked,
                    "select twice(id), replace(phone, '*', '-') from customers where id = 1"))
            .containsExactly("2|138----0001");
        assertThat(Rows.of(masked, "select * from total")).containsExactly("100");
      }
      shop.assertRefused("select twice(1)", "select * from total");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void allowWritesAdmitsOnlyWhatReachesNoProtectedTable(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100);
        Connection masked = shop.source.masked(Shop.rules("\"allowWrites\": true"));
        Statement statement = masked.createStatement()) {
      shop.source.execute(
          "create table scores (score int primary key)",
          "insert into scores select distinct score from customers",
          "alter table customers add foreign key (score) references scores (score) on delete cascade",
          "create view contact as select id, phone from customers");
      String temporary = engine.isMySqlFamily() ? "temporary" : "local temporary";
      assertThat(statement.executeUpdate("update orders set amount = 0 where id < 4")).isEqualTo(3);
      assertThat(statement.executeUpdate("delete from orders where id > 98")).isEqualTo(2);
      statement.execute("create " + temporary + " table picked (id int)");
      assertThat(
              statement.executeUpdate(
                  "insert into picked (id) select id from orders where id in (1, 10)"))
          .isEqualTo(2);
      assertThat(Rows.of(masked, "select c.phone from picked p join customers c on c.id = p.id"))
          .containsExactly("138****0001");
      shop.assertRefused(
          masked,
          "update customers set score = 1",
          "delete from customers",
          "delete from contact",
          "delete from scores",
          "insert into picked select id from customers",
          "update orders set amount = (select length(phone) from contact where id = 1)",
          "create " + temporary + " table stolen as select phone from customers",
          "create table lasting (id int)",
          "drop table orders");
      if (engine == Engine.POSTGRES) {
        shop.assertRefused(
            masked,
            "update orders set amount = 1 from customers c where c.id = orders.id",
            "delete from orders using customers c where c.id = orders.id",
            "insert into orders values (1, 1, 1) on conflict (id) do update set amount = (select count(*) from customers)",
            "merge into orders o using customers c on c.id = o.id when matched then delete");
      } else if (engine.isMySqlFamily()) {
        shop.assertRefused(
            masked,
            "update orders o, customers c set o.amount = 1",
            "delete c from orders o join customers c");
      }
      statement.execute("drop table picked");
    }
  }

  @Test
  void aSourceWithoutADialectGetsTheStreamAndCalciteRoutes() throws SQLException {
    try (Shop shop = new Shop(Engine.SQLITE, 100)) {
      shop.both(
          "create view contact as select id, phone from customers",
          "create view big as select * from orders");
      shop.assertSame(
          "select * from customers",
          "select id, phone from customers where id > 5 order by id limit 9",
          "select amount, count(*) n from orders group by amount",
          "select c.phone, o.amount from customers c join orders o on o.customer_id = c.id where c.phone like '138*%'");
      shop.assertRefused(
          "select * from contact", "select * from big", "pragma writable_schema = 1");
      try (Connection masked = shop.source.masked(Shop.rules("\"allow\": [\"big\"]"))) {
        assertThat(Rows.of(masked, "select count(*) from big")).containsExactly("100");
        assertThat(Shop.plan(masked, "select phone from customers")).contains("route: stream");
        assertThat(Shop.plan(masked, "select max(phone) from customers"))
            .contains("route: calcite");
        assertThatThrownBy(
                () ->
                    Rows.of(masked, "select (1, '1001', '13877770001', 'active', 1) in customers"))
            .isInstanceOf(SQLException.class);
      }
    }
  }
}
