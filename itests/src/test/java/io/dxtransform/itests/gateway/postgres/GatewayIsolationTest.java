package io.dxtransform.itests.gateway.postgres;

import static io.dxtransform.itests.gateway.postgres.WireClient.message;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No message gets round the guard, and no session reaches another. */
class GatewayIsolationTest extends WithScriptedGateway {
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
        "copy (select set_config('standard_conforming_strings', 'off', false)) to stdout",
        "declare c cursor with hold for select set_config('search_path', '', false)",
        "prepare q(text) as select $1; execute q(set_config('search_path', '', false))",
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
  void aComparisonWithAnOidDoesNotFailOnAHiddenRow() throws IOException, SQLException {
    db.script("alter table people add big bigint; update people set big = -1 where id = 3");
    try (WireClient client = connect("ann")) {
      assertThat(client.query("select id from people where big = 1::oid")).contains("C SELECT 0");
      assertThat(
              Script.play(
                  client,
                  List.of("P -:26 select id from people where big = $1", "B - - t 1", "E -", "S")))
          .contains("C SELECT 0");
    } finally {
      db.execute("alter table people drop big");
    }
  }

  @Test
  void aHiddenNumberThatNoFloatHoldsStaysOutOfErrors() throws IOException, SQLException {
    db.script(
        "alter table people add huge numeric, add f float8; update people set huge = 1e400, f = 1 where id = 3");
    try (WireClient client = connect("ann")) {
      for (String condition :
          List.of("huge = 1::float8", "huge in (1, cast(2 as real) + 1)", "huge < f")) {
        assertThat(client.query("select id from people where " + condition)).contains("C SELECT 0");
      }
      assertThat(
              Script.play(
                  client,
                  List.of(
                      "P -:701 select id from people where huge = $1", "B - - t 1", "E -", "S")))
          .contains("C SELECT 0");
    } finally {
      db.execute("alter table people drop huge, drop f");
    }
  }

  @Test
  void aPreparedStatementFailsOnceItsColumnsHaveOtherNames() throws IOException, SQLException {
    db.script("create table pair (a int, b int); grant select on pair to public");
    try (WireClient client = connect("ann")) {
      Script.play(client, List.of("P p select * from pair", "DS p", "S"));
      db.execute("alter table pair rename a to c");
      assertThat(Script.play(client, List.of("B - p t", "E -", "S"))).endsWith("E 0A000", "Z I");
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
}
