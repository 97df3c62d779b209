package io.dxtransform.itests.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Catalogs that are large, or in another encoding, and types that JDBC calls name. */
class PostgresCatalogTest {
  @Test
  void partitionsAreReadInBulk() throws Exception {
    try (Scenario shop = new Scenario(Engine.POSTGRES)) {
      shop.run("create table calls (id int, phone text) partition by list (id)");
      shop.run(
          "do $$ begin for i in 1..300 loop execute format('create table calls_%s partition of calls for values in (%1$s)', i); end loop; end $$");
      shop.run("insert into calls values (7, 'SECRET')");
      Path rules =
          Project.write(
              "rules.json",
              """
              {"tables": {"calls*": {"transformer": [{"name": "dx_hide", "parameter": {"column": "phone"}}]}}}
              """);
      // The server counts the transactions, and each of our queries is one.
      String count = "select xact_commit from pg_stat_database where datname = current_database()";
      try (Connection masked = shop.reader.masked(rules)) {
        assertThat(Rows.of(masked.getMetaData().getColumns(null, "public", "calls%", "%")))
            .hasSize(301);
        assertThat(Rows.of(masked, "select * from calls_7")).containsExactly("7");
      }
      try (Connection owner = shop.db.connect()) {
        while (!Rows.of(
                owner,
                "select 1 from pg_stat_activity where usename = '" + shop.reader.user() + "'")
            .isEmpty()) {
          Thread.sleep(50);
        }
        assertThat(Long.parseLong(Rows.of(owner, count).get(0))).isBetween(10L, 150L);
      }
    }
  }

  @Test
  void aNameIsCutByTheBytesOfTheDatabasesEncoding() throws SQLException {
    try (Database utf8 = Engine.POSTGRES.create()) {
      String name = utf8.name() + "_win";
      utf8.execute(
          "create database "
              + name
              + " encoding 'WIN1251' locale 'C' locale_provider libc template template0");
      String url = utf8.url().replace("/" + utf8.name(), "/" + name);
      String stem = "я".repeat(40);
      Path rules =
          Project.write(
              "rules.json",
              """
              {"tables": {"%sa": {"transformer": [{"name": "dx_mask", "parameter": {"column": "%sa"}}]}}}
              """
                  .formatted(stem, stem));
      try (Connection owner = DriverManager.getConnection(url)) {
        owner
            .createStatement()
            .execute(
                "create table Na (Na text, Nb text); insert into Na values ('SECRET', 'b')"
                    .replace("N", stem));
        try (Connection masked =
            DriverManager.getConnection("jdbc:dxtransform:config=" + rules + ";" + url)) {
          assertThat(
                  Rows.of(masked, "with Nb as (select 1) select Na, Nb from Na".replace("N", stem)))
              .containsExactly("******|b");
          assertThatThrownBy(() -> Rows.of(masked, "select * from " + stem.toUpperCase() + "a"))
              .hasMessageContaining("needs quotes");
        }
      } finally {
        utf8.execute("drop database " + name + " with (force)");
      }
    }
  }

  @Test
  void aParameterCannotNameADomainThatRunsRefusedCode() throws SQLException {
    try (Scenario shop = new Scenario(Engine.POSTGRES)) {
      shop.run(
          "create function peek(text) returns boolean language sql as 'select $1 = max(phone) from customers'");
      shop.run("create domain checked as text check (peek(value))");
      Connection masked = shop.masked();
      try (PreparedStatement statement = masked.prepareStatement("select ?")) {
        statement.setArray(1, masked.createArrayOf("text", new String[] {"x"}));
        assertThat(Rows.of(statement.executeQuery())).containsExactly("{x}");
        statement.setArray(1, masked.createArrayOf("checked", new String[] {"x"}));
        assertThatThrownBy(statement::executeQuery).hasMessageContaining("refused public.peek");
      }
    }
  }
}
