package io.dxtransform.itests.gateway.postgres;

import static io.dxtransform.itests.gateway.postgres.WireClient.message;
import static io.dxtransform.itests.gateway.postgres.WireClient.untyped;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Server;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input, clients that vanish or stall, and a source that fails. */
class GatewayFaultsTest extends WithScriptedGateway {
  private static final int SEEDS = Integer.getInteger("protocol.seeds", 150);
  private static final String LONG_SCAN = "select phone from people, generate_series(1, 1000000)";

  @Test
  void damagedMessagesHarmNobodyElse() throws IOException {
    List<byte[]> session =
        Stream.of(
                "Q begin; select phone from people limit 2",
                "P a:23 select * from people where id = $1",
                "DS a",
                "B c a b 0x00000001",
                "DP c",
                "E c 1",
                "CP c",
                "S",
                "Q copy people to stdout csv")
            .map(Script::encode)
            .toList();
    byte[] startup = untyped(WireClient.VERSION, "user", "nobody", "database", db.name(), "");
    List<byte[]> login =
        List.of(
            untyped(80877104),
            startup,
            message('p', "SCRAM-SHA-256", 11, "n,,n=,r=abc".getBytes(StandardCharsets.UTF_8)));
    try (WireClient bystander = connect("bob")) {
      for (int seed = 0; seed < SEEDS; seed++) {
        Random random = new Random(seed);
        boolean loggedIn = seed % 3 == 0;
        try (WireClient client = loggedIn ? connect("ann") : new WireClient(gateway.port())) {
          client.add(damaged(loggedIn ? session : login, random)).send().endOutput();
          // It must close the connection, since the read would otherwise time out.
          assertThat(new String(client.readRest(), StandardCharsets.ISO_8859_1))
              .as("seed %d", seed)
              .doesNotContain("SECRET");
        }
        assertWorks(bystander);
      }
    }
  }

  private static byte[] damaged(List<byte[]> messages, Random random) {
    byte[] bytes = WireClient.body(messages.toArray());
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(bytes.length - 4);
      if (random.nextBoolean()) {
        bytes[at] = (byte) random.nextInt(256);
      } else {
        ByteBuffer.wrap(bytes)
            .putInt(
                at,
                new int[] {0, -1, -2, 3, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE}
                    [random.nextInt(7)]);
      }
    }
    return bytes;
  }

  @Test
  void refusesLongMessagesByTheirLength() throws IOException {
    try (WireClient stranger = new WireClient(gateway.port());
        WireClient ann = connect("ann")) {
      assertThat(stranger.add(WireClient.body(1 << 20)).send().answers())
          .containsExactly("E 08P01 FATAL");
      assertThat(ann.add(WireClient.body('Q', Integer.MAX_VALUE)).send().answers())
          .containsExactly("E 08P01 FATAL");
    }
  }

  @Test
  void negotiatesItsVersion() throws IOException {
    try (WireClient newer = new WireClient(gateway.port());
        WireClient older = new WireClient(gateway.port())) {
      assertThat(
              newer.logIn(
                  WireClient.VERSION + 2,
                  "ann",
                  RunningGateway.PASSWORD,
                  "database",
                  db.name(),
                  "_pq_.new",
                  "on"))
          .startsWith("v %00%03%00%00%00%00%00%01_pq_.new%00")
          .contains("S session_authorization=ann", "S TimeZone=Asia/Kolkata");
      assertWorks(newer);
      assertThat(older.logIn(2 << 16, "ann", "any")).containsExactly("E 0A000 FATAL");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select pg_sleep(600)",
        "select generate_series(1, 2000000000)",
        "begin; select 1"
      })
  void aClientThatVanishesFreesItsSourceConnection(String sql) throws IOException, SQLException {
    String process;
    try (WireClient client = connect("ann")) {
      process = client.query("select pg_backend_pid()").get(1).substring(2);
      client.add(message('Q', sql)).send();
      awaitSource(
          "pid = "
              + process
              + " and (wait_event in ('PgSleep', 'ClientWrite') or state = 'idle in transaction')",
          true);
    }
    awaitSource("pid = " + process, false);
  }

  @Test
  void aSourceThatEndsInTheMiddleOfAResultGivesAnError() throws IOException, SQLException {
    try (WireClient client = connect("ann")) {
      String process = client.query("select pg_backend_pid()").get(1).substring(2);
      client.add(message('Q', LONG_SCAN)).send();
      assertThat(WireClient.show(client.read())).startsWith("T ");
      db.execute("select pg_terminate_backend(" + process + ")");
      assertThat(client.answers())
          .noneMatch(line -> line.startsWith("C "))
          .last()
          .asString()
          .matches("E (57P01|08006) FATAL");
    }
  }

  @Test
  void aKilledSourceGivesAnErrorAndServesAgainOnceItIsBack() throws IOException, SQLException {
    try (Server server = Server.privatePostgres()) {
      Database own = server.database();
      try (RunningGateway relay =
          RunningGateway.on(People.create(own), People.rules(People.BUILT_IN)).start()) {
        try (WireClient client = WireClient.to(relay, own, "ann")) {
          long process =
              Long.parseLong(client.query("select pg_backend_pid()").get(1).substring(2));
          client.add(message('Q', "copy (" + LONG_SCAN + ") to stdout")).send();
          assertThat(WireClient.show(client.read())).startsWith("H ");
          server.crash(process);
          assertThat(client.answers())
              .noneMatch(line -> line.matches("c|C .*"))
              .last()
              .isEqualTo("E 08006 FATAL");
        }
        try (WireClient client = WireClient.to(relay, own, "ann")) {
          assertWorks(client);
        }
      }
    }
  }

  @Test
  void aPlanThatGoesStaleInAPipelineIsMadeAnew() throws IOException, SQLException {
    String sql = "select phone from people where id = 1; select 1";
    try (WireClient client = connect("ann")) {
      List<String> before = client.query(sql);
      db.script("alter table people add extra int; alter table people drop extra");
      assertThat(client.query(sql)).isEqualTo(before).contains("D ***1");
    }
  }

  @Test
  void portalsCannotFillTheHeap() throws IOException {
    String value = "x".repeat(1 << 20);
    try (WireClient client = connect("ann")) {
      client.query("begin; prepare a(text) as select $1");
      List<String> answers = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        answers.addAll(Script.play(client, List.of("B p" + i + " a t " + value, "S")));
      }
      assertThat(answers).anyMatch(line -> line.startsWith("E 54"));
    }
  }

  @Test
  void aSlowClientHoldsTheSourceBackAndNotTheHeap() throws IOException, SQLException {
    try (WireClient client = connect("ann")) {
      client
          .add(message('Q', "select phone, repeat('x', 4000) from people, generate_series(1, 700)"))
          .send();
      awaitSource("wait_event = 'ClientWrite'", true);
      long rows = 0;
      for (WireClient.Message message = client.read();
          message.type() != 'Z';
          message = client.read()) {
        rows += message.type() == 'D' ? 1 : 0;
      }
      assertThat(rows).isEqualTo(79 * 700);
    }
  }
}
