package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.MysqlWire.framed;
import static io.dxtransform.itests.gateway.MysqlWire.int4;
import static io.dxtransform.itests.gateway.ServeFixture.await;
import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Bad input, and clients and sources that go away. Through all of it another session carries on.
 */
@Timeout(120)
@ParameterizedClass
@MethodSource(Engine.MYSQL_SERVERS)
class MysqlFaultsTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 60);
  private static final String PIN = "select pin from cards where id = 1";

  /** A thousand million rows. */
  private static final String ENDLESS =
      "select a.pin as endless from cards a, digits b, digits c, digits d, digits e, digits f, digits g, digits h, digits i, digits j";

  private static MysqlMembers shop;
  private static Connection bystander;

  @Parameter Engine engine;

  @BeforeParameterizedClassInvocation
  static void start(Engine engine) throws Exception {
    shop = new MysqlMembers(engine, "--max-message", "1");
    bystander = shop.connect("sue", "");
  }

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    bystander.close();
    shop.close();
  }

  @AfterEach
  void theOtherSessionCarriesOn() throws SQLException {
    assertThat(Rows.of(bystander, PIN)).containsExactly("SECRET");
    assertThat(shop.gateway.log()).doesNotContain("ended with", "SECRET");
  }

  /** Changes, drops or adds a few bytes, or cuts the text short. */
  private static String damaged(String bytes, Random random) {
    StringBuilder text = new StringBuilder(bytes);
    for (int i = random.nextInt(3); i >= 0 && text.length() > 1; i--) {
      int at = random.nextInt(text.length());
      char odd =
          random.nextBoolean()
              ? (char) random.nextInt(256)
              : "\0\u00fb\u00fc\u00fd\u00fe\u00ff'\\*/;`".charAt(random.nextInt(12));
      switch (random.nextInt(5)) {
        case 0 -> text.setLength(at);
        case 1 -> text.deleteCharAt(at);
        case 2 -> text.insert(at, odd);
        default -> text.setCharAt(at, odd);
      }
    }
    return text.toString();
  }

  private static String lastWords(MysqlWire wire, String bytes) throws IOException {
    try (wire) {
      wire.writeBytes(bytes);
      return wire.drain();
    } catch (SocketException e) {
      // The gateway closed with some of these bytes unread.
      return "";
    }
  }

  @Test
  void damagedLoginsGetNoSession() throws Exception {
    Random random = new Random(1);
    // Other names than ann's, so that her logins are not throttled.
    for (int round = 0; round < Math.min(ROUNDS, 45); round++) {
      String hello = MysqlWire.HELLO.replace("ann", "n" + round);
      String bytes =
          round % 3 == 0 ? damaged(framed(hello, 1), random) : framed(damaged(hello, random), 1);
      assertThat(
              lastWords(
                  new MysqlWire(shop.gateway),
                  bytes + framed(damaged("\2\2\2", random), 3) + framed("\3select 'in'", 0)))
          .doesNotContain("\2in");
    }
  }

  @Test
  void damagedCommandsGetErrorsAndNoRawValue() throws Exception {
    Random random = new Random(2);
    String first = int4(1);
    List<String> commands =
        List.of(
            "\3select /*!40101 pin, */ _binary'\\0\u00ff', \"a\" from cards # x\n; set names gbk; show variables like 'a%'",
            "\3set statement max_statement_time=9 for select connection_id(), @@session.sql_mode, phone from members limit 2",
            "\u0016select phone from members where id = ? limit ?",
            "\u0017"
                + first
                + "\1"
                + int4(1)
                + "\0\1\b\0\u00fd\0\f\0"
                + int4(5)
                + int4(0)
                + "\2ab\7\u00e8\7\1\2\3\4\5",
            "\u0017"
                + first
                + "\0"
                + int4(1)
                + "\4\1\u00f6\0\u000b\0\5\0\0031.5\b\0"
                + int4(1)
                + "\2\3\4",
            "\u0018" + first + "\1\0abc",
            "\u001c" + first + int4(2),
            "\u001a" + first,
            "\4cards\0p_%",
            "\u001b\0\0",
            "\2" + shop.db.name());
    for (int round = 0; round < ROUNDS; round++) {
      StringBuilder bytes = new StringBuilder();
      for (int i = 0; i < 12; i++) {
        String command = commands.get(random.nextInt(commands.size()));
        bytes.append(framed(random.nextInt(3) == 0 ? command : damaged(command, random), 0));
      }
      MysqlWire wire = MysqlWire.open(shop.gateway);
      wire.prepare("select id, phone from members where id < ? and name <> ? and now() > ?");
      assertThat(
              lastWords(
                  wire, round % 10 == 0 ? damaged(bytes.toString(), random) : bytes.toString()))
          .doesNotContain("SECRET");
    }
  }

  @Test
  void aPacketOverTheLimitIsRefusedByItsHeader() throws Exception {
    assertThat(lastWords(new MysqlWire(shop.gateway), "\0\0\1\1")).contains("08S01", "bigger");
    assertThat(lastWords(MysqlWire.open(shop.gateway), "\u00ff\u00ff\u00ff\0"))
        .contains("08S01", "bigger");
    try (MysqlWire wire = MysqlWire.open(shop.gateway)) {
      String id = wire.prepare("select length(?)");
      for (int i = 0; i < 3; i++) {
        wire.send("\u0018" + id + "\0\0" + "x".repeat(500_000));
      }
      assertThat(wire.ask("\u0017" + id + "\0" + int4(1) + "\0\1\u00fc\0"))
          .isEqualTo("error 54000");
    }
  }

  @Test
  void aClientThatVanishesFreesItsSourceConnection() throws Exception {
    String silent = "select count(*) as endless from digits where sleep(42) = 0";
    for (String sql : List.of(ENDLESS, silent)) {
      try (MysqlWire wire = MysqlWire.open(shop.gateway)) {
        wire.send("\3" + sql);
        await(() -> shop.running("endless") == 1);
      }
      await(() -> shop.running("endless") == 0);
    }
  }

  @Test
  void aSourceThatDiesInAResultGivesAnErrorAndServesOnceItIsBack() throws Exception {
    try (Connection ann = shop.connect("ann", "");
        Statement statement = ann.createStatement()) {
      statement.setFetchSize(10);
      ResultSet rows = statement.executeQuery(ENDLESS);
      shop.path.setDown(true);
      String port = Integer.toString(shop.path.port());
      assertThat((Throwable) failureOf(() -> Rows.of(rows)))
          .hasMessageContaining("lost its connection")
          .hasMessageNotContaining(port);
      assertThat((Throwable) failureOf(() -> shop.connect("ann", "")))
          .hasMessageContaining("cannot connect")
          .hasMessageNotContaining(port);
    } finally {
      shop.path.setDown(false);
      bystander = shop.connect("sue", "");
    }
  }

  @Test
  void aQueryTimeoutStopsAStatementAndNotItsSession() throws Exception {
    try (Connection mariaDb = shop.connect("ann", "");
        Connection j = shop.connectJ("")) {
      for (Connection ann : List.of(mariaDb, j)) {
        Statement statement = ann.createStatement();
        statement.setQueryTimeout(1);
        assertThat(
                (Throwable)
                    failureOf(
                        () ->
                            statement.executeQuery(
                                "select count(*) from cards where sleep(43) = 0")))
            .hasMessageMatching("(?i).*(time|interrupted).*");
        assertThat(Rows.of(ann, PIN)).containsExactly("******");
      }
    }
  }
}
