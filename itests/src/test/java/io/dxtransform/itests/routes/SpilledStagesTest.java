package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A stage beyond maxMemory goes through a private file, which nothing outlives. */
@EnabledOnOs(OS.LINUX)
class SpilledStagesTest {
  private static final String ALL = "select id, upper(phone), notes, score + 1 from customers";

  /** Its notes take about 2 MB. */
  private static Shop shop(Engine engine) throws SQLException {
    Shop shop = new Shop(engine, 2000);
    shop.both(
        "alter table customers add notes varchar(1200)",
        "update customers set notes = concat(id, repeat('é\"{,} NULL''', 80)) where id % 11 > 0",
        "update customers set score = null, notes = '' where id > 1900");
    return shop;
  }

  private static Connection open(Shop shop, long maxDisk) throws SQLException {
    Path rules =
        Shop.rules(
            "\"maxMemory\": 1000000, \"maxDisk\": " + maxDisk, "\"dirtyLog\": {\"path\": \"log\"}");
    return shop.source.masked(rules, "pushdown=false");
  }

  /** This process's descriptors of our temporary files that have no name. */
  private static List<Path> openFiles() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.filter(SpilledStagesTest::isOurs).toList();
    }
  }

  private static boolean isOurs(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor)
          .toString()
          .matches(".*/dxtransform-[-0-9a-f]{36} \\(deleted\\)");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void spilledRowsArriveWholeUpToMaxDisk(Engine engine) throws Exception {
    try (Shop shop = shop(engine);
        Connection masked = open(shop, 1 << 30);
        Connection cramped = open(shop, 500_000);
        Connection copy = shop.copy.connect()) {
      for (String sql :
          List.of(
              ALL,
              "select a.id, b.phone, length(a.notes) + length(b.notes) as n from customers a"
                  + " left join customers b on b.id = a.id + 1 where a.id + 0 < 50")) {
        assertThat(shop.answer(masked, sql)).as(sql).isEqualTo(shop.answer(copy, sql));
      }
      assertThatThrownBy(() -> Rows.of(masked, ALL + " where exp(999 * id) > 0"))
          .hasMessageContaining("out of range");
      assertThatThrownBy(() -> Rows.of(cramped, ALL))
          .hasFieldOrPropertyWithValue("SQLState", "54000")
          .hasMessageContaining("raise maxDisk");
      assertThat(openFiles()).isEmpty();
    }
  }

  @Test
  void theFileIsPrivateHoldsNoRawValueAndEndsWithACancel() throws Exception {
    try (Shop shop = shop(Engine.POSTGRES);
        Connection masked = open(shop, 1 << 30);
        Connection admin = shop.source.connect();
        Statement statement = masked.createStatement()) {
      // The stage is filled, and its statement then waits for this lock.
      admin.setAutoCommit(false);
      admin.createStatement().execute("lock table orders");
      FutureTask<Boolean> blocked =
          new FutureTask<>(() -> statement.execute(ALL + " where exists (select from orders)"));
      new Thread(blocked).start();
      String waiting = "select 1 from pg_locks where not granted and relation = 'orders'::regclass";
      while (!blocked.isDone() && Rows.of(admin, waiting).isEmpty()) {
        Thread.sleep(20);
      }
      List<Path> files = openFiles();
      assertThat(files).hasSize(1);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(files.get(0))))
          .isEqualTo("rw-------");
      assertThat(Files.readString(files.get(0)))
          .contains("138****1002")
          .doesNotContainPattern(Shop.MARKER);
      statement.cancel();
      assertThatThrownBy(blocked::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
      assertThat(openFiles()).isEmpty();
      admin.rollback();
    }
  }
}
