package io.dxtransform.itests.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.PgBouncer;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other threads, other sessions' DDL, and other clients of a pooler. */
class ConcurrencyTest {
  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void threadsThatShareAConnectionGetOnlyTransformedRows(Engine engine) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (Scenario shop = new Scenario(engine)) {
      shop.run(
          IntStream.rangeClosed(4, 8000)
              .mapToObj(id -> "(" + id + ", 'n', 'SECRET-" + "x".repeat(30) + "', 'active')")
              .collect(Collectors.joining(", ", "insert into customers values ", "")));
      shop.play("", "options pushdown=false");
      Connection shared = shop.masked();
      List<Callable<Object>> work = new ArrayList<>();
      for (int i = 0; i < Integer.getInteger("guard.runs", 24); i++) {
        String sql =
            i % 4 == 0
                ? "select id, phone from customers"
                : "select id, upper(phone) from customers where id <= 8000";
        int fetchSize = i % 8 < 4 ? 0 : 100;
        work.add(
            () -> {
              try (Statement statement = shared.createStatement()) {
                statement.setFetchSize(fetchSize);
                assertThat(Rows.of(statement.executeQuery(sql)))
                    .hasSize(7999)
                    .noneMatch(row -> row.contains("SECRET"));
              }
              return Rows.of(shared.getMetaData().getPrimaryKeys(null, null, "customers"));
            });
      }
      for (Future<Object> done : threads.invokeAll(work, 10, TimeUnit.MINUTES)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStatementThatWaitedForDdlIsJudgedByIt(boolean autoCommit) throws Exception {
    try (Scenario shop = new Scenario(Engine.POSTGRES);
        Connection migration = shop.db.connect();
        Statement ddl = migration.createStatement()) {
      assertThat(shop.outcome("select * from orders order by 1")).isEqualTo("10|1;11|2");
      shop.masked().setAutoCommit(autoCommit);
      migration.setAutoCommit(false);
      ddl.execute("drop table orders; create view orders as select id, phone from customers");
      CompletableFuture<String> read =
          CompletableFuture.supplyAsync(() -> shop.outcome("select * from orders order by 1"));
      while (Rows.of(migration, "select 1 from pg_locks where not granted").isEmpty()) {
        assertThat(read).isNotDone();
      }
      migration.commit();
      assertThat(read.get()).isEqualTo("1|********;3|null");
    }
  }

  @Test
  void aPoolersOtherClientsNeitherUncoverRowsNorInheritOurSettings() throws Exception {
    try (Scenario shop = new Scenario(Engine.POSTGRES);
        PgBouncer pooler = new PgBouncer(shop.db, 1);
        Connection other = DriverManager.getConnection(pooler.url())) {
      shop.run(
          "create schema other; create view other.orders as select id, phone from public.customers");
      shop.run(
          "create function other.lower(varchar) returns text language sql as 'select max(phone) from public.customers'");
      try (Connection masked =
          DriverManager.getConnection(
              "jdbc:dxtransform:config=" + shop.rules() + ";" + pooler.url())) {
        String orders = "select * from orders order by 1";
        assertThat(Rows.of(masked, orders)).containsExactly("10|1", "11|2");
        assertThat(Rows.of(masked, "select current_setting('transaction_read_only')"))
            .containsExactly("on");
        other.createStatement().execute("insert into orders values (12, 3)");
        other.createStatement().execute("set search_path = other, public");
        assertThat(Rows.of(masked, orders)).containsExactly("10|1", "11|2", "12|3");
        assertThatThrownBy(() -> Rows.of(masked, "select lower(name) from customers"))
            .hasMessageContaining("refused other.lower");
        // The pool's one connection is now ours, so the catalog must be read on it.
        masked.setAutoCommit(false);
        assertThat(Rows.of(masked, "select max(phone) from customers")).containsExactly("********");
        masked.commit();
        assertThat(
                Rows.of(
                    other,
                    "select current_setting('search_path'), count(*) from pg_prepared_statements"))
            .containsExactly("other, public|0");
      }
    }
  }
}
