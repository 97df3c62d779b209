package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A step sees the same in every session, and the client sees its own session's styles. */
class SessionSettingsTest {
  private static final List<String> POSTGRES_VALUES =
      List.of(
          "interval '1 year -2 days 03:04:05'",
          "array[interval '1 day']",
          "'3 days'::span",
          "array['3 days'::span]",
          "0.1::float8 + 0.2::float8",
          "array[1.2345678::real]",
          "point(0.1::float8 + 0.2::float8, 1)",
          "array['\\x41ff'::bytea]",
          "array['2024-06-01 08:00+00'::timestamptz(3)]",
          "tstzrange('2024-06-01 08:00+00', null)",
          "row('2024-06-01 08:00+00', '1 day', 12.5)::visit",
          "row(null, null, null)::visit",
          "null::interval",
          "12.5::money",
          "'10.0.0.1'::inet");

  /** Rules that write to the column "seen" what a step sees of the others. */
  private static Path seeing(List<String> columns) {
    String seen =
        columns.stream()
            .map(column -> "String.valueOf(record.getColumn('%s').asString())".formatted(column))
            .collect(Collectors.joining(" + '|' + "));
    return script("record.setColumn('seen', new StringColumn(%s))".formatted(seen));
  }

  private static Path script(String code) {
    return Project.write(
        "rules.json",
        """
        {"tables": {"t": {"transformer": [
          {"name": "dx_groovy", "parameter": {"code": "%s; return record"}}]}}}
        """
            .formatted(code));
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<String> onBothRoutes(Connection masked, String list) throws SQLException {
    List<String> streamed = Rows.of(masked, "select " + list + " from t");
    assertThat(Rows.of(masked, "select " + list + " from t where 1 + 1 = 2 or seen = 'x'"))
        .isEqualTo(streamed);
    return streamed;
  }

  @Test
  void postgresStylesReachTheClientButNoStep() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      List<String> columns =
          IntStream.range(0, POSTGRES_VALUES.size()).mapToObj(i -> "c" + i).toList();
      String list = String.join(", ", columns);
      db.execute(
          "create domain span as interval",
          "create type visit as (at timestamptz, took interval, paid money)",
          "create table t (seen, %s) as select ''::text, %s"
              .formatted(list, String.join(", ", POSTGRES_VALUES)));
      List<String> usual;
      try (Connection plain = db.connect()) {
        usual = Rows.of(plain, "select " + list + " from t");
      }
      String options = "&options=-cIntervalStyle=iso_8601%20-cbytea_output=escape";
      db.execute("alter database " + db.name() + " set extra_float_digits = -3");
      Path rules = seeing(columns);
      try (Connection masked = DriverManager.getConnection(db.maskedUrl(rules) + options);
          Connection plain = DriverManager.getConnection(db.url() + options)) {
        for (Connection each : List.of(masked, plain)) {
          each.setAutoCommit(false);
          run(each, "set time zone 'Asia/Kathmandu'");
        }
        assertThat(onBothRoutes(masked, "seen")).isEqualTo(usual);
        String styled = Rows.of(plain, "select " + list + " from t").get(0);
        assertThat(styled).contains("P1Y", "+05:45", "377", "(0.3,1)");
        assertThat(onBothRoutes(masked, "seen, " + list))
            .containsExactly(usual.get(0) + "|" + styled);
        assertThat(Rows.of(masked, "select upper(seen) = '', c4 > 0.3 from t"))
            .containsExactly("f|t");
        assertThat(Rows.of(masked, "show intervalstyle")).containsExactly("iso_8601");
      }
    }
  }

  @Test
  void aZoneThatIsSetBetweenTwoFetchesReachesNoStep() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute(
          "create table t as select ''::text seen, array[now()] a from generate_series(1, 3)");
      try (Connection masked = db.masked(seeing(List.of("a")));
          Statement statement = masked.createStatement()) {
        masked.setAutoCommit(false);
        statement.setFetchSize(1);
        ResultSet rows = statement.executeQuery("select seen from t");
        assertThat(rows.next()).isTrue();
        String first = rows.getString(1);
        run(masked, "set time zone 'Asia/Kathmandu'");
        assertThat(Rows.of(rows)).containsExactly(first, first);
        assertThat(Rows.of(masked, "show time zone")).containsExactly("Asia/Kathmandu");
      }
    }
  }

  @Test
  void moneyUnderALocaleOfTheSessionsIsRefusedWithOrWithoutRows() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select 1 id, ''::text seen, 1::money m");
      String url = db.maskedUrl(seeing(List.of("m"))) + "&options=-clc_monetary=POSIX";
      try (Connection masked = DriverManager.getConnection(url)) {
        for (String sql : List.of("seen from t where id = 2", "upper(seen) from t")) {
          assertThatThrownBy(() -> Rows.of(masked, "select " + sql))
              .hasMessageContaining("lc_monetary")
              .hasFieldOrPropertyWithValue("SQLState", "42501");
        }
      }
    }
  }

  @Test
  void aFederatedScanIsAsSteady() throws SQLException, IOException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select ''::text seen, interval '1 day' a, 1::money m");
      String rules = Files.readString(seeing(List.of("a", "m"))).substring(1);
      Function<String, String> url =
          option ->
              "jdbc:dxtransform:config="
                  + Project.write(
                      "rules.json",
                      "{\"sources\": {\"s\": {\"url\": \"%s&options=-c%s\"}}, %s"
                          .formatted(db.url(), option, rules));
      try (Connection styled = DriverManager.getConnection(url.apply("IntervalStyle=iso_8601"));
          Connection local = DriverManager.getConnection(url.apply("lc_monetary=POSIX"))) {
        assertThat(Rows.of(styled, "select seen, a from s.t")).containsExactly("1 day|$1.00|P1D");
        assertThatThrownBy(() -> Rows.of(local, "select seen from s.t"))
            .hasFieldOrPropertyWithValue("SQLState", "42501");
      }
    }
  }

  @Test
  void theLeastOfManyFloatsKeepsItsDigits() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select n / 3.0::float8 f from generate_series(1, 20000) n");
      try (Connection masked =
          db.masked(script("if (record.getColumn('f').asDouble() > 9e9) return null"))) {
        assertThat(Rows.of(masked, "select min(f) from t")).containsExactly("0.3333333333333333");
      }
    }
  }

  @Test
  void h2sZoneReachesNoStep() throws SQLException {
    try (Database db = Engine.H2.create()) {
      db.execute(
          "create table t (seen varchar, a time, b timestamp, c timestamp with time zone, d date)",
          "insert into t values ('', '08:00:00', '2024-06-01 08:00:00', '2024-06-01 08:00:00+02',"
              + " '2024-06-01')");
      try (Connection masked = db.masked(seeing(List.of("a", "b", "c", "d")))) {
        List<String> usual = onBothRoutes(masked, "seen");
        run(masked, "set time zone '-11:30'");
        assertThat(onBothRoutes(masked, "seen")).isEqualTo(usual);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aTimestampIsSeenInTheServersZoneAndShownInTheSessions(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table t (seen varchar(99), a timestamp(3) null, b timestamp(3) null, c datetime(3))",
          "insert into t values ('', '2024-06-01 08:00:00.012', null, '2024-06-01 08:00:00.012')",
          "insert into t values ('', null, null, null)",
          "create table copy as select a, a as b, c from t");
      Path rules =
          script(
              "def a = record.getColumn('a'); record.setColumn('b', a);"
                  + " record.setColumn('seen', new StringColumn(a.asString() + ' '"
                  + " + (a.asLong() == record.getColumn('c').asLong())))");
      try (Connection masked = db.masked(rules);
          Connection plain = db.connect()) {
        for (String zone : List.of("SYSTEM", "-12:00", "+05:45")) {
          run(masked, "set time_zone = '" + zone + "'");
          run(plain, "set time_zone = '" + zone + "'");
          assertThat(onBothRoutes(masked, "seen"))
              .containsExactly("2024-06-01 08:00:00 true", "null true");
          assertThat(onBothRoutes(masked, "a, b, c"))
              .isEqualTo(Rows.of(plain, "select * from copy"));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aNarrowCharacterSetUncoversNoRow(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int primary key, tag varchar(9) character set utf8mb4)",
          "insert into t values (1, '北😀'), (2, 'a'), (3, 'b'), (4, 'c')");
      Path rules = script("if (record.getColumn('tag').asString() == '北😀') return null");
      try (Connection masked = db.masked(rules)) {
        run(masked, "set names utf8");
        assertThat(Rows.of(masked, "select id from t order by id")).containsExactly("2", "3", "4");
      }
      if (engine == Engine.MARIADB) {
        // Its driver closes a connection whose results are not UTF-8.
        return;
      }
      String latin1 = db.maskedUrl(rules) + "&characterSetResults=ISO-8859-1";
      try (Connection masked = DriverManager.getConnection(latin1)) {
        assertThat(Rows.of(masked, "select @@character_set_results")).containsExactly("latin1");
        assertThat(Rows.of(masked, "select id from t order by id")).containsExactly("2", "3", "4");
        assertThat(Rows.of(masked, "select sum(id) from t")).containsExactly("9");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aSessionsSummerTimeIsTheServers(Engine engine) throws SQLException {
    // In May and July, when the zone of the machine that runs the test does not change.
    long begins = 1_715_000_000;
    long ends = 1_721_000_007;
    try (Database db = engine.create()) {
      db.execute(
          "insert ignore into mysql.time_zone values (9001, 'N')",
          "insert ignore into mysql.time_zone_name values ('Test/Summer', 9001)",
          "insert ignore into mysql.time_zone_transition_type"
              + " values (9001, 0, 3600, 0, 'W'), (9001, 1, 7200, 1, 'S')",
          "insert ignore into mysql.time_zone_transition values (9001, %d, 1), (9001, %d, 0)"
              .formatted(begins, ends),
          "create table t (id int, seen varchar(99), a timestamp null, b timestamp null)");
      for (long second : List.of(begins - 1, begins, ends - 3600, ends - 1, ends)) {
        db.execute("insert into t values (%d, '', from_unixtime(%1$d), null)".formatted(second));
      }
      Path rules =
          script(
              "def a = record.getColumn('a'); record.setColumn('b', a);"
                  + " record.setColumn('seen', new StringColumn(a.asString()))");
      try (Connection masked = db.masked(rules);
          Connection plain = db.connect()) {
        List<String> usual = Rows.of(plain, "select a from t order by id");
        run(masked, "set time_zone = 'Test/Summer'");
        run(plain, "set time_zone = 'Test/Summer'");
        assertThat(Rows.of(masked, "select seen from t order by id")).isEqualTo(usual);
        assertThat(Rows.of(masked, "select b from t order by id"))
            .isEqualTo(Rows.of(plain, "select a from t order by id"));
      }
    }
  }
}
