package io.dxtransform.itests.gateway.postgres;

import static io.dxtransform.itests.gateway.postgres.WireClient.message;
import static io.dxtransform.itests.gateway.postgres.WireClient.untyped;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.fixture.Server;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input, clients that vanish, a source that fails, and users who try each other's things. */
class GatewayFaultsTest {
  private static final int SEEDS = Integer.getInteger("protocol.seeds", 150);
  private static final String LONG_SCAN = "select phone from people, generate_series(1, 1000000)";
  private static final List<String> WORKS = List.of("T phone:1043", "D ***1", "C SELECT 1", "Z I");

  private static Database db;
  private static Database reader;
  private static RunningGateway gateway;

  @BeforeAll
  static void start() throws IOException, SQLException {
    db = Engine.POSTGRES.create();
    reader = People.create(db);
    db.script(
        """
        create role helper; grant helper to %s;
        create function peek(c refcursor) returns text language plpgsql as $$declare r record; begin fetch c into r; return r::text; end$$;
        create function first_phone() returns text language sql as 'select phone from people where id = 1';
        create domain checked as text check (value::int > first_phone()::int)
        """
            .formatted(reader.grantee()));
    gateway =
        RunningGateway.on(reader, People.rules(People.SCRIPT))
            .users("ann", "bob")
            .jvmOptions("-Xmx96m")
            .start();
  }

  @AfterAll
  static void stop() throws SQLException {
    gateway.close();
    db.execute("drop role helper");
    db.close();
    assertThat(gateway.log()).doesNotContain("Exception", "OutOfMemory", "SECRET");
  }

  private static WireClient connect(String user) throws IOException {
    return WireClient.to(gateway, db, user);
  }

  private static void assertWorks(WireClient client) throws IOException {
    assertThat(client.query("select phone from people where id = 1")).isEqualTo(WORKS);
  }

  /**
   * Waits until some of the gateway's connections to the source meet a condition, or until none
   * does.
   */
  private static void awaitSource(String condition, boolean running) throws SQLException {
    String sql =
        "select 1 from pg_stat_activity where usename = '%s' and %s"
            .formatted(reader.user(), condition);
    try (Connection admin = db.connect()) {
      for (int tries = 0; Rows.of(admin, sql).isEmpty() == running; tries++) {
        assertThat(tries).as("waits for the source").isLessThan(3000);
        LockSupport.parkNanos(10_000_000);
      }
    }
  }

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
  @CsvSource({
    "replication,database,42501",
    "replication,true,42501",
    "options,-c role=helper,42501",
    "options,--debug-print-plan=on,42501",
    "options,-d 5,42501",
    "session_authorization,postgres,42501",
    "client_encoding,SJIS,42501",
    "TimeZone,Nowhere,22023",
    "database,postgres,3D000"
  })
  void refusesAtStartUpWhatItWouldRefuseLater(String name, String value, String state)
      throws IOException {
    try (WireClient client = new WireClient(gateway.port())) {
      assertThat(
              client.logIn(
                  WireClient.VERSION,
                  "ann",
                  RunningGateway.PASSWORD,
                  "database",
                  db.name(),
                  name,
                  value))
          .containsExactly("E " + state + " FATAL");
    }
  }

  @Test
  void resetGoesBackToTheStartUpSettingsAndStaysReadOnly() throws IOException {
    try (WireClient client = new WireClient(gateway.port())) {
      client.logIn(
          WireClient.VERSION,
          "ann",
          RunningGateway.PASSWORD,
          "database",
          db.name(),
          "options",
          "-c default_transaction_read_only=off --application-name=a\\ b");
      client.query("set application_name = other; reset all");
      assertThat(client.query("show application_name; show transaction_read_only"))
          .contains("D a b", "D on");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set role helper",
        "select set_config('role', 'helper', false)",
        "select inet_server_addr()",
        "select * from pg_stat_activity",
        "select * from pg_cursors",
        "select pg_cancel_backend(1)",
        "select pg_advisory_lock(1)",
        "listen news",
        "lock people",
        "lock people in exclusive mode",
        "copy people from stdin",
        "copy people to program 'true'",
        "copy (delete from orders returning *) to stdout",
        "copy (select first_phone()) to stdout",
        "declare c cursor for select first_phone()",
        "prepare p as select first_phone()",
        "prepare p(checked) as select 1",
        "prepare q(text) as select $1; execute q(first_phone())",
        "prepare q as select phone from people; explain analyze execute q",
        "prepare transaction 'x'",
        "do 'begin end'"
      })
  void aRefusalIsAnErrorThatAbortsTheTransaction(String sql) throws IOException {
    try (WireClient client = connect("ann")) {
      client.query("begin");
      assertThat(client.query(sql)).endsWith("E 42501", "Z E");
      assertThat(client.query("commit")).containsExactly("C ROLLBACK", "Z I");
      assertWorks(client);
    }
  }

  @Test
  void everyMessageThatCanRunCodeGoesThroughTheGuard() throws IOException, SQLException {
    try (Connection admin = db.connect();
        WireClient client = connect("ann")) {
      int function = Integer.parseInt(Rows.of(admin, "select 'first_phone'::regproc::oid").get(0));
      assertThat(
              client.add(message('F', function, (short) 0, (short) 0, (short) 0)).send().answers())
          .containsExactly("E 42501", "Z I");
      for (String type :
          Rows.of(admin, "select oid from pg_type where typname in ('checked', '_checked')")) {
        assertThat(
                Script.play(
                    client, List.of("P -:" + type + " select 1", "B - - t {1}", "E -", "S")))
            .endsWith("E 42501", "Z I");
      }
      assertThat(client.add(message('Q', new byte[] {'\'', (byte) 0xc3, '\'', 0})).send().answers())
          .containsExactly("E 22021", "Z I");
      assertWorks(client);
    }
  }

  @Test
  void aSettingCannotTurnPreparedTextIntoOtherSql() throws IOException {
    try (WireClient client = connect("ann")) {
      client.query("set standard_conforming_strings = off");
      Script.play(
          client,
          List.of(
              "P a select '\\', phone from people -- '",
              "P b copy orders to stdout (null '\\'), (select phone from people) -- ')",
              "S"));
      client.query("set standard_conforming_strings = on");
      assertThat(Script.play(client, List.of("B - a t", "E -", "S", "B - b t", "E -", "S")))
          .noneMatch(line -> line.contains("SECRET"))
          .endsWith("E 42501", "Z I");
    }
  }

  @Test
  void aRoutineCannotFetchFromThePortalsThatHoldRawRows() throws IOException {
    try (WireClient client = connect("ann")) {
      client.query(
          "begin; declare c cursor for select phone from people; select upper(phone) from people limit 1; savepoint s");
      for (String name : List.of("c", "", "C_1", "C_2", "C_3", "C_4", "portal_1")) {
        assertThat(client.query("select peek('" + name + "')"))
            .anyMatch(line -> line.startsWith("E "))
            .noneMatch(line -> line.contains("SECRET"));
        client.query("rollback to s");
      }
    }
  }

  @Test
  void aNewSessionIsNotMisledByWhatAnotherLearnedOfTheCatalog() throws IOException, SQLException {
    List<String> texts =
        List.of(
            "table harmless",
            "select harmless()",
            "copy (table harmless) to stdout",
            "prepare p as select harmless()");
    for (String sql : texts) {
      db.script(
          """
          create or replace view harmless as select 'a'::varchar(20) as phone; grant select on harmless to public;
          create or replace function harmless() returns text language sql as $$select 'a'$$
          """);
      try (WireClient ann = connect("ann")) {
        assertThat(ann.query(sql)).anyMatch(line -> line.startsWith("C "));
      }
      db.script(
          """
          create or replace view harmless as select phone from people where id = 1;
          create or replace function harmless() returns text language sql as 'select max(phone) from people'
          """);
      try (WireClient bob = connect("bob")) {
        assertThat(bob.query(sql))
            .anyMatch(line -> line.matches(sql.contains("()") ? "E 42501" : "[Dd] \\*\\*\\*1.*"));
      }
    }
  }

  @Test
  void usersShareNoStatementCursorOrSetting() throws IOException {
    try (WireClient ann = connect("ann");
        WireClient bob = connect("bob")) {
      ann.query(
          "prepare p as select 1; set timezone = 'UTC'; declare c cursor with hold for select 1");
      assertThat(bob.query("execute p")).contains("E 26000");
      assertThat(bob.query("fetch c")).contains("E 34000");
      assertThat(bob.query("show timezone")).contains("D Asia/Kolkata");
      bob.query("discard all");
      assertThat(ann.query("execute p; fetch c; show timezone"))
          .contains("C SELECT 1", "C FETCH 1", "D UTC");
    }
  }

  @Test
  void onlyASessionsOwnKeyCancelsItAndNeverItsNextStatement() throws IOException, SQLException {
    try (WireClient ann = connect("ann");
        WireClient bob = connect("bob")) {
      assertThat(ann.query("select pg_backend_pid()"))
          .doesNotContain("D " + ByteBuffer.wrap(ann.cancelKey()).getInt());
      ann.add(message('Q', "select pg_sleep(0.5) is null")).send();
      awaitSource("wait_event = 'PgSleep'", true);
      WireClient.cancel(gateway.port(), bob.cancelKey());
      WireClient.cancel(
          gateway.port(),
          ByteBuffer.wrap(bob.cancelKey())
              .putInt(ByteBuffer.wrap(ann.cancelKey()).getInt())
              .array());
      assertThat(ann.answers()).contains("C SELECT 1");

      ann.add(message('Q', "select pg_sleep(600), upper(phone) from people")).send();
      awaitSource("wait_event = 'PgSleep'", true);
      WireClient.cancel(gateway.port(), ann.cancelKey());
      assertThat(ann.answers()).endsWith("E 57014", "Z I");
      WireClient.cancel(gateway.port(), ann.cancelKey());
      assertWorks(ann);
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
