package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Staged rows arrive whole under any session, and leave the session as the statement left it. */
class StagingTest {
  private static final String LARGE = "select id, upper(phone), length(notes) from customers";

  private static Connection open(Shop shop, String pushdown, String options) throws SQLException {
    Path rules = Shop.rules("\"dirtyLog\": {\"path\": \"log\"}");
    return DriverManager.getConnection(shop.source.maskedUrl(rules, pushdown) + options);
  }

  private static void assertSameUnder(Shop shop, String options, String... scripts)
      throws SQLException {
    for (String pushdown : List.of("pushdown=true", "pushdown=false")) {
      try (Connection masked = open(shop, pushdown, options);
          Connection copy = DriverManager.getConnection(shop.copy.url() + options)) {
        for (String script : scripts) {
          assertThat(shop.answer(masked, script))
              .as("%s%s: %s", pushdown, options, script)
              .isEqualTo(shop.answer(copy, script));
        }
      }
    }
  }

  private static Shop withNotes(Engine engine) throws SQLException {
    Shop shop = new Shop(engine, 100);
    shop.both(
        "alter table customers add notes text", "update customers set notes = repeat('n', 5000)");
    return shop;
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aSessionsRowLimitCutsOnlyTheUsersResult(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      assertSameUnder(
          shop,
          "&sessionVariables=sql_select_limit=10",
          "select count(upper(phone)) from customers",
          "select count(*), max(phone) from customers",
          "select upper(phone) from customers order by id desc",
          "select id, phone from customers order by id",
          "select id, phone from customers order by id limit 30",
          "select id, phone from customers order by id limit 9999999999");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aRowLimitCutsNeitherASweepNorAScanAcrossSources(Engine engine) throws SQLException {
    String limit = "&sessionVariables=sql_select_limit=1";
    try (Shop shop = new Shop(engine, 100)) {
      Path strict = Shop.rules("\"errorLimit\": {\"record\": 1}");
      try (Connection masked = DriverManager.getConnection(shop.source.maskedUrl(strict) + limit)) {
        assertThatThrownBy(() -> Rows.of(masked, "select upper(phone) from customers"))
            .hasMessageContaining("errorLimit");
      }
      String source = "\"sources\": {\"crm\": {\"url\": \"%s\", \"schema\": \"%s\"}}";
      Path rules = Shop.rules(source.formatted(shop.source.url() + limit, shop.source.schema()));
      try (Connection masked = DriverManager.getConnection("jdbc:dxtransform:config=" + rules)) {
        assertThat(Rows.of(masked, "select count(upper(name)) from crm.customers"))
            .containsExactly("88");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void textSurvivesAnyModeAndCharacterSet(Engine engine) throws SQLException {
    try (Shop shop = withNotes(engine)) {
      shop.both(
          "alter table customers convert to character set utf8mb4",
          "update customers set name = '北京😀é\"' where id = 1");
      for (String options :
          engine == Engine.MARIADB
              ? List.of("&sessionVariables=sql_mode=NO_BACKSLASH_ESCAPES")
              : List.of(
                  "&sessionVariables=sql_mode=NO_BACKSLASH_ESCAPES",
                  "&characterEncoding=latin1",
                  "&characterSetResults=latin1")) {
        assertSameUnder(
            shop,
            options,
            "select hex(name), upper(phone) from customers",
            "select hex(name), upper(phone), length(notes) from customers");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void textWithoutALimitIsNotDescribedAsShort(Engine engine) throws SQLException {
    String rules =
        """
        {"tables": {"t": {"transformer": [{"name": "dx_groovy", "parameter":
          {"types": {"n": "varchar"}, "code": "record.setColumn('n', new StringColumn('any')); return record"}}]}}}
        """;
    try (Database db = engine.create()) {
      db.execute("create table t (n int)");
      try (Connection masked = db.masked(Project.write("rules.json", rules));
          Statement statement = masked.createStatement()) {
        ResultSet none = statement.executeQuery("select n from t union all select n from t");
        assertThat(none.getMetaData().getPrecision(1)).isGreaterThan(1000);
      }
    }
  }

  @Test
  void nullStaysNullWhereArraysHaveNone() throws SQLException {
    try (Shop shop = new Shop(Engine.POSTGRES, 30)) {
      shop.both(
          "update customers set score = null, name = 'NULL' where id = 1",
          "update customers set name = '' where id = 2",
          "update customers set name = null where id = 3");
      assertSameUnder(
          shop,
          "&options=-c%20array_nulls=off",
          "select name, name is null, phone is null, score + 1 from customers",
          "select count(phone), min(phone), max(score) from customers");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aLongValueArrivesWholeOrFailsTheStatement(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 3);
        Connection masked = open(shop, "pushdown=false", "")) {
      shop.both(
          "alter table customers add photo longblob",
          "update customers set photo = repeat(x'00ff27', 3000000) where id = 1");
      shop.assertSame("select length(photo), crc32(photo), upper(phone) from customers");
      shop.source.execute(
          "update customers set photo = repeat('x', @@max_allowed_packet * 0.8) where id = 1");
      assertThatThrownBy(() -> Rows.of(masked, "select crc32(photo), phone from customers limit 1"))
          .hasFieldOrPropertyWithValue("SQLState", "54000");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aStepThatOverflowsInSqlFailsTheStatement(Engine engine) throws SQLException {
    String rules =
        """
        {"tables": {"t": {"transformer": [
          {"name": "dx_replace", "parameter": {"column": "body", "paras": [0, 1, "%s"]}}]}}}
        """;
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int primary key, body longtext)",
          "insert into t values (1, 'short'), (2, repeat('x', @@max_allowed_packet - 100))");
      try (Connection masked =
          db.masked(Project.write("rules.json", rules.formatted("*".repeat(200))))) {
        assertThat(Rows.of(masked, "select length(body) from t where id = 1"))
            .containsExactly("204");
        assertThatThrownBy(() -> Rows.of(masked, "select length(body) from t"))
            .hasFieldOrPropertyWithValue("SQLState", "54000");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void releasingAStageChangesNothingThatTheUserSeesNext(Engine engine) throws SQLException {
    try (Shop shop = withNotes(engine);
        Connection masked = open(shop, "pushdown=false", "");
        Statement statement = masked.createStatement()) {
      String warns = LARGE + " where id < 3 or id + 0 = 3 and cast(notes as signed) = 0";
      assertThat(Rows.of(statement.executeQuery(warns))).hasSize(3);
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("Truncated");
      assertThat(Rows.of(statement.executeQuery(warns))).hasSize(3);
      assertThat(Rows.of(statement.executeQuery("show warnings"))).hasSize(1);
      for (String sql : List.of(warns, LARGE)) {
        Rows.of(masked, "select found_rows()");
        int rows = Rows.of(statement.executeQuery(sql)).size();
        assertThat(Rows.of(statement.executeQuery("select found_rows()")))
            .containsExactly(String.valueOf(rows));
      }
    }
  }

  @Test
  void noVariableOutlivesItsStatement() throws SQLException {
    Path rules = Shop.rules("\"allow\": [\"information_schema.user_variables\"]");
    String held =
        "select count(variable_value) from information_schema.user_variables where length(variable_value) > 1";
    try (Shop shop = withNotes(Engine.MARIADB);
        Connection masked = shop.source.masked(rules, "pushdown=false");
        Statement statement = masked.createStatement()) {
      assertThat(statement.executeQuery(LARGE).next()).isTrue();
      assertThat(Rows.of(masked, held)).containsExactly("0");
      assertThatThrownBy(() -> statement.executeQuery(LARGE + " where exp(999 * id) > 0"))
          .hasMessageContaining("out of range");
      assertThat(Rows.of(masked, held)).containsExactly("0");
      statement.setFetchSize(2);
      try (ResultSet streamed = statement.executeQuery(LARGE)) {
        assertThat(streamed.next()).isTrue();
      }
      assertThat(Rows.of(masked, held)).containsExactly("0");
    }
  }

  @Test
  void manyStagesTogetherStayBelowASmallPacket() throws SQLException {
    try (Shop shop = withNotes(Engine.MARIADB);
        Connection admin = shop.source.connect();
        Statement statement = admin.createStatement()) {
      String usual = Rows.of(admin, "select @@global.max_allowed_packet").get(0);
      statement.execute("set global max_allowed_packet = 65536");
      try {
        shop.assertSame(
            LARGE,
            "select max(notes) from customers",
            "select a.phone, a.notes = b.notes, c.notes = d.notes from customers a, customers b,"
                + " customers c, customers d where a.id < 5 and b.id < 5 and c.id < 5 and d.id < 5");
      } finally {
        statement.execute("set global max_allowed_packet = " + usual);
      }
    }
  }
}
