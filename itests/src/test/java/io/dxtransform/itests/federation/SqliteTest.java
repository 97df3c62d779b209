package io.dxtransform.itests.federation;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source that has no dialect of ours, named by the URL, answers as it would on a copy. */
class SqliteTest {
  private static final String TABLES =
      """
      create table customers (id integer primary key, name text, phone varchar(11), status text,
        visits integer, weight real, created datetime);
      insert into customers values
        (1, 'Émile', '13877770001', 'active', 9000000000, 0.1, '2024-01-01 10:00:00.654321'),
        (2, 'HIDDEN', '13877770002', 'deleted', 1, 1, null),
        (3, 'HIDDEN', '12', 'active', 2, 2, null),
        (4, 'alice', null, null, null, 1234567.891234, null),
        (5, 'Ann_', '13877770005', 'trial', 7, null, null);
      create table orders (id integer, customer_id integer, note text);
      insert into orders values (1, 1, 'a\\b'), (2, 1, null), (3, 2, 'x'), (4, 5, 'y');
      create view contact as select id, phone from customers;
      """;

  private static Database raw;
  private static Connection masked;
  private static Connection oracle;

  @BeforeAll
  static void connect() throws SQLException {
    raw = Engine.SQLITE.create();
    raw.script(TABLES);
    masked = raw.masked(rules(""));
    Database copy = Engine.SQLITE.create();
    copy.script(
        TABLES
            + "delete from customers where name = 'HIDDEN';"
            + "update customers set phone = '138****' || substr(phone, 8)");
    oracle = copy.connect();
  }

  @AfterAll
  static void close() throws SQLException {
    masked.close();
    oracle.close();
  }

  private static Path rules(String moreTables) {
    return Project.write(
        "rules.json", "{\"tables\": {\"customers\": " + Federated.MASK + moreTables + "}}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select c.*, o.id from customers c join orders o on o.customer_id = c.id order by o.id",
        "select o.id, c.phone from orders o left join main.customers c on c.id = o.customer_id order by 2, 1",
        "select count(*), count(phone), sum(visits), max(weight) from customers",
        "select upper(name), lower(name), length(name), visits / 2 from customers order by 1",
        "select id + 0 from customers where name like 'A%' or name like 'é%' order by 1",
        "select c.id from customers c, orders o where o.id = c.id and o.note like 'a\\b'",
        "select status, count(*) from customers group by status order by status desc",
        "select id, rank() over (order by visits) from customers order by id",
        "select id from orders where customer_id not in (select id from customers)",
        "select substr(phone, -4), substr(name, 0, 2), substr(name, 3, -1) from customers order by id",
        "select cast(weight as integer), cast(id as real) / 2, cast(visits as text) from customers order by id",
        "select avg(id), avg(visits % 10), round(max(weight), 2) from customers",
        "select id * 2000000000, 2000000000 + 2000000000, visits / 0, visits % 0 from customers order by id"
      })
  void queriesGiveTheCopysRows(String sql) throws SQLException {
    assertThat(Rows.of(masked, sql)).isNotEmpty().isEqualTo(Rows.of(oracle, sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select cast(weight as numeric) from customers",
        "select cast(name as varchar(2)) from customers",
        "select weight % 2 from customers"
      })
  void whatSqliteComputesInItsOwnWayIsRefused(String sql) {
    Federated.assertState(masked, sql, "42501", "refused");
  }

  @Test
  void aViewMustBeAllowedAndThenFollowsItsOwnRule() throws SQLException {
    String sql = "select max(c.phone) from contact c join orders o on o.id = c.id where c.id = 1";
    Federated.assertState(masked, sql, "42501", "allow");
    String rules =
        """
        {"allow": ["contact"], "tables": {"contact": {"transformer": [
          {"name": "dx_substr", "parameter": {"column": "phone", "paras": [0, 3]}}]}}}
        """;
    try (Connection connection = raw.masked(Project.write("rules.json", rules))) {
      assertThat(Rows.of(connection, sql)).containsExactly("138");
    }
  }

  @Test
  void textInAColumnOfNumbersIsRefusedAndNotReadAsZero() throws SQLException {
    raw.script("create table odd (n integer); insert into odd values (1), ('many'), (2.5)");
    Federated.assertState(masked, "select sum(n) from odd, customers", "42501", "column n");
  }
}
