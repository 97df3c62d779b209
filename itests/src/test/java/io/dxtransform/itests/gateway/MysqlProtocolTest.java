package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.MysqlWire.int4;
import static io.dxtransform.itests.gateway.ServeFixture.await;
import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The commands of MySQL's protocol, and what sessions that share a login cannot do. */
@Timeout(60)
@ParameterizedClass
@MethodSource(Engine.MYSQL_SERVERS)
class MysqlProtocolTest {
  private static final String PIN = "select pin from cards where id = 1";
  private static final String REFUSED = "error 42501";
  private static final int LONGEST_PACKET = 0xFFFFFF;
  private static MysqlMembers shop;

  @Parameter Engine engine;

  @BeforeParameterizedClassInvocation
  static void start(Engine engine) throws Exception {
    shop = new MysqlMembers(engine);
  }

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    shop.close();
  }

  private static MysqlWire wire() throws Exception {
    MysqlWire wire = MysqlWire.open(shop.gateway);
    assertThat(wire.ask("\2" + shop.db.name())).isEqualTo("ok");
    return wire;
  }

  @Test
  void eachStatementOfATextIsReadUnderTheSettingsOfTheOneBefore() throws Exception {
    try (MysqlWire wire = wire()) {
      assertThat(
              List.of(
                  wire.query(
                      "set sql_mode = no_backslash_escapes; select '\\', pin from cards; select nothing; select 1"),
                  wire.answer(),
                  wire.answer()))
          .containsExactly("ok", "\\|******;\\|*", "error 42S22");
      wire.send("\u001b\1\0");
      wire.readToEof();
      assertThat(wire.query("select 1; select 2")).isEqualTo("error 42000");
      assertThat(wire.query("select 1; -- only a comment")).isEqualTo("1");
    }
  }

  @Test
  void executableCommentsAreReadAsTheSourceReadsThem() throws Exception {
    try (MysqlWire wire = wire();
        Connection direct = shop.reader.connect()) {
      for (String comment :
          List.of(
              "/*! +1 */",
              "/*!40101+1*/",
              "/*!50700 +1 */",
              "/*!80000 +1 */",
              "/*!100100 +1 */",
              "/*!999999 +1 /* x */ +2 */",
              "/*M! +1 */",
              "/*M!100100 +1 */",
              "/*! +1 /* x */ +2 */",
              "/*! +length('*/') */",
              "/*!+ 12*/")) {
        String sql = "select 1" + comment + " +4";
        assertThat(wire.query(sql)).as(sql).isEqualTo(Rows.of(direct, sql).get(0));
      }
      assertThat(wire.query("select 1 /*!40101 , pin from cards */")).isEqualTo("1|******;1|*");
      assertThat(wire.query("explain select /*!40001 SQL_NO_CACHE */ id from cards"))
          .startsWith("route: stream");
      assertThat(wire.query("select 1 /*! , pin from cards")).isEqualTo(REFUSED);
    }
  }

  @Test
  void textIsReadAndWrittenInTheClientsCharacterSet() throws Exception {
    try (MysqlWire wire = wire()) {
      String row = "select name, phone from members where id = 1 and name = ";
      assertThat(wire.query("set names latin1")).isEqualTo("ok");
      assertThat(wire.query(row + "'\u00e9'")).isEqualTo("\u00e9|?6");
      assertThat(wire.query("set names gbk")).isEqualTo("ok");
      assertThat(wire.query(row + "'\u00a8\u00a6'")).isEqualTo("\u00a8\u00a6|\u00d6\u00d06");
      assertThat(wire.query("select max(phone) from members")).isEqualTo("\u00d6\u00d06");
      // This letter's second byte is a backslash's.
      assertThat(wire.query("select '\u0095\\', pin from cards -- '"))
          .isEqualTo("\u0095\\|******;\u0095\\|*");
      assertThat(wire.query("select hex(_binary'\u00d6\u00d0\\0')")).isEqualTo("D6D000");
      assertThat(wire.query("set names utf16")).isEqualTo(REFUSED);
      assertThat(wire.query("set names utf8mb4, character_set_results = null")).isEqualTo("ok");
      assertThat(wire.query("select pin from cards where front = '\\0\u00ff''\\\\'"))
          .isEqualTo("******");
    }
  }

  @Test
  void aCursorsBatchesAreFullWhateverTheStepsDrop() throws Exception {
    try (MysqlWire wire = wire()) {
      String id = wire.prepare("select id, phone from members where id < ? order by id");
      wire.send("\u0017" + id + "\1" + int4(1) + "\0\1\3\0" + int4(14));
      wire.readToEof();
      for (int batch : List.of(4, 4, 1)) {
        assertThat(wire.query(PIN)).isEqualTo("******");
        wire.send("\u001c" + id + int4(4));
        assertThat(wire.readToEof()).hasSize(batch).allMatch(row -> row.endsWith("6"));
      }
      assertThat(wire.ask("\u001c" + id + int4(4))).isEqualTo("error HY000");
    }
  }

  @Test
  void limitsCountTheRowsThatAreKept() throws Exception {
    for (String options :
        List.of("", "&useServerPrepStmts=true", "&useCursorFetch=true&defaultFetchSize=2")) {
      try (Connection j = shop.connectJ(options);
          Connection mariaDb = shop.connect("ann", options)) {
        for (Connection connection : List.of(j, mariaDb)) {
          try (PreparedStatement page =
                  connection.prepareStatement("select id from members where id > ? order by id");
              PreparedStatement count =
                  connection.prepareStatement("select count(upper(phone)) from members")) {
            page.setInt(1, 1);
            page.setMaxRows(3);
            assertThat(Rows.of(page.executeQuery())).containsExactly("2", "4", "5");
            count.setMaxRows(3);
            assertThat(Rows.of(count.executeQuery())).containsExactly("667");
            page.setMaxRows(0);
            assertThat(Rows.of(page.executeQuery())).hasSize(666);
          }
          assertThat(
                  Rows.of(connection, "select id from members order by id limit 60000 offset 665"))
              .containsExactly("998", "1000");
        }
      }
    }
  }

  @Test
  void longDataAndPacketsOver16MegabytesArriveWhole() throws Exception {
    shop.db.execute("set global max_allowed_packet = 64 << 20");
    try (Connection ann =
            shop.connect("ann", "&useServerPrepStmts=true&maxAllowedPacket=60000000");
        PreparedStatement echo =
            ann.prepareStatement("select ?, length(?), pin from cards where id = 1")) {
      shop.db.execute(
          "insert into cards values (3, 'abc', repeat('f', 9000000), repeat('b', 9000000))");
      for (int size : List.of(1000, LONGEST_PACKET + 1000)) {
        byte[] bytes = new byte[size];
        bytes[size - 1] = 7;
        echo.setBytes(1, bytes);
        echo.setBinaryStream(2, new ByteArrayInputStream(new byte[70_000]));
        try (ResultSet row = echo.executeQuery()) {
          row.next();
          assertThat(Arrays.equals(row.getBytes(1), bytes)).isTrue();
          assertThat(row.getString(2) + row.getString(3)).isEqualTo("70000******");
        }
      }
      assertThat(Rows.of(ann, "select pin, front, back from cards where id = 3").get(0))
          .hasSize(18_000_005)
          .startsWith("***|f");
      shop.db.execute("update cards set front = repeat('f', 30000000) where id = 3");
      assertThat(failureOf(() -> Rows.of(ann, "select * from cards where id = 3")).getSQLState())
          .isEqualTo("54000");
      // With its length of four bytes, this cell fills a packet, so that an empty one must follow.
      assertThat(Rows.of(ann, "select repeat('x', " + (LONGEST_PACKET - 4) + ")").get(0))
          .hasSize(LONGEST_PACKET - 4);
    } finally {
      shop.db.execute("set global max_allowed_packet = default", "delete from cards where id = 3");
    }
  }

  @Test
  void warningsAreTheUsersOwn() throws Exception {
    try (MysqlWire wire = wire()) {
      assertThat(wire.query("select pin + 0 from cards where id = 1")).isEqualTo("0");
      assertThat(wire.query("show warnings")).contains("'******'");
      assertThat(wire.query("select id from members where id = 1")).isEqualTo("1");
      assertThat(wire.query("show warnings")).isEmpty();
      assertThat(wire.query("select found_rows()")).isEqualTo(REFUSED);
      assertThat(wire.query("show warnings")).startsWith("Error|1227|dxtransform refused");
      assertThat(wire.query("select sql_calc_found_rows id from members order by id limit 1"))
          .isEqualTo("1");
      assertThat(wire.query("select found_rows()")).isEqualTo("667");
    }
  }

  @Test
  void theFieldListAndAResetServe() throws Exception {
    try (MysqlWire wire = wire()) {
      wire.send("\4cards\0%n%");
      assertThat(wire.readToEof())
          .map(field -> MysqlWire.cells(field).get(4))
          .containsExactly("pin", "front");
      assertThat(wire.query("set @kept = 1")).isEqualTo("ok");
      assertThat(List.of(wire.ask("\u001f"), wire.ask("\u000e"))).containsOnly("ok");
      assertThat(wire.query("select @kept, pin from cards where id = 1")).isEqualTo("null|******");
      assertThat(wire.query("set session transaction read write")).isEqualTo("ok");
      assertThat(wire.query("show variables like 't%_read_only'")).endsWith("|ON");
    }
  }

  @Test
  void anotherUserNeedsThatUsersPassword() throws Exception {
    for (String password : List.of(RunningGateway.PASSWORD, "wrong")) {
      try (MysqlWire wire = wire()) {
        wire.send("\u0011sue\0\0" + shop.db.name() + "\0");
        assertThat(wire.read()).startsWith("\u00fecaching_sha2_password");
        wire.write("x".repeat(32));
        if (password.equals("wrong")) {
          assertThat(wire.sendPassword(password)).isEqualTo("error 28000");
          assertThat(wire.drain()).isEmpty();
        } else {
          assertThat(wire.sendPassword(password)).isEqualTo("ok");
          assertThat(wire.query(PIN)).isEqualTo("SECRET");
        }
      }
    }
  }

  @Test
  void whatIsNotKnownIsRefusedAndTheSessionGoesOn() throws Exception {
    try (MysqlWire wire = wire()) {
      for (char command : "\0\5\6\7\b\t\n\r\u0012\u0015\u001e\u00fa\u00ff".toCharArray()) {
        assertThat(wire.ask(command + "\0\0\0\0"))
            .as("command %d", (int) command)
            .isEqualTo(REFUSED);
      }
      for (String sql :
          List.of(
              "load data local infile 'x' into table cards",
              "select * from cards into outfile 'x'",
              "show processlist",
              "select * from information_schema.processlist",
              "show binary logs",
              "select get_lock('a', 0)",
              "lock tables cards write",
              "flush tables with read lock",
              "set role none",
              "kill user ann",
              "prepare s from 'select * from cards'",
              "set statement sql_mode='' for select 1")) {
        assertThat(wire.query(sql)).as(sql).isEqualTo(REFUSED);
      }
      assertThat(wire.query(PIN)).isEqualTo("******");
    }
  }

  @Test
  void nothingTellsTheSourcesAddressOrPassword() throws Exception {
    try (MysqlWire wire = wire();
        Connection ann = shop.connect("ann", "");
        Connection direct = shop.reader.connect()) {
      for (String sql :
          List.of(
              "show grants",
              "select @@port",
              "select @@global . `hostname`",
              "set @a = @@GLOBAL.Socket",
              "show variables where value = 1",
              "{oj show variables where value = 1}",
              "select * from information_schema.global_variables",
              "select * from performance_schema.session_variables")) {
        assertThat(wire.query(sql)).as(sql).startsWith("error 42");
      }
      String[] address =
          Rows.of(direct, "select @@hostname, @@port, @@datadir").get(0).split("\\|");
      assertThat(Rows.of(ann, "show global variables"))
          .anyMatch(row -> row.startsWith("max_allowed_packet|"))
          .noneMatch(row -> row.endsWith("|" + address[1]) || row.contains(address[2]))
          .noneMatch(row -> row.contains(address[0]) || row.contains("127.0.0.1"));
    }
  }

  @Test
  void killStopsOnlyTheUsersOwnStatements() throws Exception {
    try (MysqlWire victim = wire();
        MysqlWire ann = wire();
        Connection sue = shop.connect("sue", "")) {
      String id = victim.query("select connection_id()");
      assertThat(ann.query("kill query " + id)).isEqualTo("ok");
      victim.send("\3select count(*) from digits where sleep(41) = 0");
      await(() -> shop.running("sleep(41)") == 1);
      for (String sql : List.of("kill query " + id, "kill " + id, "kill 1")) {
        assertThat(failureOf(() -> sue.createStatement().execute(sql)).getErrorCode())
            .isEqualTo(1094);
      }
      assertThat(shop.running("sleep(41)")).isOne();
      assertThat(ann.query("kill query " + id)).isEqualTo("ok");
      assertThat(victim.answer()).isEqualTo("error 70100");
      assertThat(victim.query(PIN)).isEqualTo("******");
      assertThat(ann.ask("\f" + int4(Long.parseLong(id)))).isEqualTo("ok");
      assertThat(victim.drain()).isEmpty();
    }
  }

  @Test
  void statementsAreAuditedWithoutTheirValues() throws Exception {
    try (Connection ann = shop.connectJ("&useCursorFetch=true&defaultFetchSize=2");
        PreparedStatement statement =
            ann.prepareStatement(
                "select id as audited from members where id < 8 and name <> 'word'")) {
      assertThat(Rows.of(statement.executeQuery())).hasSize(5);
      List<String> lines = Files.readAllLines(shop.gateway.file("audit.jsonl"));
      assertThat(lines.get(lines.size() - 2))
          .contains("audited", "\"user\":\"ann\"", "\"stream\"")
          .doesNotContain("word");
      assertThat(lines.get(lines.size() - 1)).contains("\"rows\":5", "\"ok\"");
    }
  }
}
