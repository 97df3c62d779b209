package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.ServeFixture.MASKED;
import static io.dxtransform.itests.gateway.ServeFixture.await;
import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static io.dxtransform.itests.gateway.ServeFixture.metric;
import static io.dxtransform.itests.gateway.ServeFixture.page;
import static io.dxtransform.itests.gateway.ServeFixture.phone;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Limits and shutdown. A statement runs for as long as the owner's lock holds it up. */
@Timeout(60)
class ServeLimitsTest {
  private Database db;
  private Database reader;
  private Connection owner;

  @BeforeEach
  void create() throws SQLException {
    db = Engine.POSTGRES.create();
    reader = ServeFixture.reader(db);
    owner = db.connect();
    owner.setAutoCommit(false);
  }

  @AfterEach
  void drop() throws SQLException {
    owner.close();
    db.close();
  }

  private RunningGateway start(String options) throws IOException {
    return ServeFixture.gatewayOn(reader).options(options.split(" ")).start();
  }

  /** Starts a read, and returns once it waits for the lock. It gives the phone or a SQLState. */
  private FutureTask<String> blockedRead(Statement statement) throws Exception {
    phone(statement.getConnection());
    owner.createStatement().execute("lock table people");
    FutureTask<String> read =
        new FutureTask<>(
            () -> {
              try {
                return Rows.of(statement.executeQuery("select phone from people")).get(0);
              } catch (SQLException e) {
                return e.getSQLState();
              }
            });
    new Thread(read).start();
    await(() -> read.isDone() || isAnyoneWaiting());
    return read;
  }

  private boolean isAnyoneWaiting() throws SQLException {
    return !Rows.of(
            owner, "select 1 from pg_locks where not granted and relation = 'people'::regclass")
        .isEmpty();
  }

  @Test
  void aFullGatewayRefusesLoginsAndStillTakesACancel() throws Exception {
    List<Socket> silent = new ArrayList<>();
    try (RunningGateway gateway = start("--max-sessions 1")) {
      try (Connection ann = gateway.connect("ann")) {
        assertThat(failureOf(() -> gateway.connect("ann")).getSQLState()).isEqualTo("53300");
        Statement statement = ann.createStatement();
        FutureTask<String> read = blockedRead(statement);
        while (silent.size() < 120) {
          silent.add(new Socket("127.0.0.1", gateway.port()));
        }
        assertThat(silent.get(0).getInputStream().read()).isEqualTo(-1);
        assertThat(metric(gateway, "connections")).isLessThanOrEqualTo(101);

        statement.cancel();
        assertThat(read.get()).isEqualTo("57014");
        owner.rollback();
      }
      await(() -> metric(gateway, "sessions") == 0);
      assertThat(phone(gateway, "ann")).isEqualTo(MASKED);
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }

  @Test
  void eachTimeoutEndsWhatItLimits() throws Exception {
    try (RunningGateway gateway =
            start("--login-timeout 3s --idle-timeout 2s --statement-timeout 2s");
        Socket silent = new Socket("127.0.0.1", gateway.port());
        Connection idle = gateway.connect("ann");
        Connection ann = gateway.connect("ann")) {
      assertThat(blockedRead(ann.createStatement()).get()).isEqualTo("57014");
      owner.rollback();
      assertThat(phone(ann)).isEqualTo(MASKED);

      await(() -> metric(gateway, "sessions") < 2);
      assertThat(failureOf(() -> phone(idle)).getSQLState()).isEqualTo("57P05");
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void sigtermClosesIdleSessionsAndLetsARunningStatementEnd() throws Exception {
    try (RunningGateway gateway = start("--shutdown-timeout 1m");
        Connection idle = gateway.connect("ann");
        Connection busy = gateway.connect("ann")) {
      FutureTask<String> read = blockedRead(busy.createStatement());
      gateway.process().toHandle().destroy();

      await(() -> metric(gateway, "sessions") == 1);
      assertThat(failureOf(() -> phone(idle)).getSQLState()).isEqualTo("57P01");
      assertThat(failureOf(() -> gateway.connect("ann")).getSQLState()).isEqualTo("57P03");
      assertThat(page(gateway, "/health")).isEqualTo("503 stopping\n");

      owner.rollback();
      assertThat(read.get()).isEqualTo(MASKED);
      assertThat(gateway.process().waitFor()).isEqualTo(143);
    }
  }

  @Test
  void aStatementThatOutlastsTheShutdownTimeoutIsCancelled() throws Exception {
    try (RunningGateway gateway = start("--shutdown-timeout 100ms");
        Connection busy = gateway.connect("ann")) {
      FutureTask<String> read = blockedRead(busy.createStatement());
      gateway.process().toHandle().destroy();

      assertThat(read.get()).isEqualTo("57014");
      assertThat(gateway.process().waitFor()).isEqualTo(143);
      assertThat(isAnyoneWaiting()).isFalse();
    }
  }
}
