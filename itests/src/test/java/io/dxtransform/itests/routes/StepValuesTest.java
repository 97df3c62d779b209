package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What steps see of padded text and arrays, and what they may write, on every route. */
class StepValuesTest {
  private static final String MASK = "`keepFirst`: 1";

  /** Backticks stand for double quotes. */
  private static String step(String name, String column, String more) {
    return "{`name`: `%s`, `parameter`: {`column`: `%s`, %s}}".formatted(name, column, more);
  }

  private static Connection open(Database db, boolean pushdown, String... steps)
      throws SQLException {
    String rules =
        "{`dirtyLog`: {`path`: `log`}, `tables`: {`t`: {`transformer`: [%s]}}}"
            .formatted(String.join(",", steps));
    return db.masked(Project.write("rules.json", rules.replace('`', '"')), "pushdown=" + pushdown);
  }

  /** The first statement streams. The second is rewritten, with SQL forms or with a stage. */
  private static List<String> routes(String columns) {
    return List.of(
        "select " + columns + " from t order by id",
        "select " + columns + " from t where id in (select id from t) order by id + 0");
  }

  private static void assertEveryRoute(
      Database db, String columns, List<String> expected, String... steps) throws SQLException {
    for (boolean pushdown : List.of(true, false)) {
      try (Connection masked = open(db, pushdown, steps)) {
        for (String sql : routes(columns)) {
          assertThat(Rows.of(masked, sql)).as("%s, pushdown=%s", sql, pushdown).isEqualTo(expected);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void stepsSeeCharWithoutItsPadding(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int primary key, a char(6), b char(6), c char(6), s char(9))",
          "insert into t values (1, ' abc', 'b', 'c', 'ok'), (2, 'x', 'x', 'x', 'deleted'), (3, '', null, 'z\t', 'ok')");
      String[] steps = {
        step("dx_filter", "s", "`paras`: [`=`, `deleted`]"),
        step("dx_mask", "a", "`keepLast`: 1"),
        step("dx_default", "b", "`paras`: [`? `]"),
        step("dx_groovy", "c", "`code`: `record`, `writes`: [`c`]")
      };
      assertEveryRoute(db, "a, b", List.of("***c|b", "|? "), steps[0], steps[1], steps[2]);
      assertEveryRoute(db, "a, b, c", List.of("***c|b|c", "|? |z\t"), steps);
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void presetsCoverShortNumbersAndSeveralAddressesWhole(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int primary key, p varchar(20), c varchar(20), e varchar(40))",
          "insert into t values (1, '1234567890', '1234567890123', 'an@a, bo@b'),"
              + " (2, '12345678901', '12345678901234', 'ann@a'), (3, '', '1', '@a'), (4, '1', '', 'a@')");
      assertEveryRoute(
          db,
          "p, c, e",
          List.of(
              "**********|*************|**********",
              "123****8901|123456****1234|a**@a",
              "|*|**",
              "*||*@"),
          step("dx_mask", "p", "`preset`: `phone`"),
          step("dx_mask", "c", "`preset`: `bankCard`"),
          step("dx_mask", "e", "`preset`: `email`"));
    }
  }

  /** Each column's type, text and elements, on every route, against a copy made in plain SQL. */
  private static void assertLikeCopy(Database db, Database copy, String subscripts, String... steps)
      throws SQLException {
    List<String> statements = new ArrayList<>(routes("*"));
    statements.addAll(routes(subscripts));
    try (Connection masked = open(db, true, steps);
        Connection plain = copy.connect()) {
      for (String sql : statements) {
        assertThat(cells(masked, sql)).as(sql).isEqualTo(cells(plain, sql));
      }
    }
  }

  private static List<String> cells(Connection connection, String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      ResultSetMetaData meta = rows.getMetaData();
      while (rows.next()) {
        for (int i = 1; i <= meta.getColumnCount(); i++) {
          cells.add(
              meta.getColumnTypeName(i)
                  + " "
                  + meta.getColumnClassName(i)
                  + " "
                  + rows.getString(i));
          if (meta.getColumnType(i) == Types.ARRAY) {
            cells.add(show(rows.getObject(i)) + show(rows.getArray(i)));
          }
        }
      }
    }
    return cells;
  }

  private static String show(Object value) throws SQLException {
    if (value instanceof Array array) {
      return show(array.getArray());
    } else if (value instanceof Object[] items) {
      StringJoiner text = new StringJoiner("|", items.getClass().getSimpleName() + "<", ">");
      for (Object item : items) {
        text.add(show(item));
      }
      return text.toString();
    }
    return value == null ? "nil" : value.getClass().getSimpleName() + ":" + value;
  }

  @Test
  void aTextStepRunsOnEachElementInPostgres() throws SQLException {
    try (Database db = Engine.POSTGRES.create();
        Database copy = Engine.POSTGRES.create()) {
      db.execute(
          "create table t (id int primary key, a text[], v varchar(5)[], n int[], c char(4)[], b box[], k int[])",
          """
          insert into t values
            (1, array['"q', '\\b', ' s', ',c', '{b', '', null, 'NULL'], '[0:1][2:3]={{ab,cd},{NULL,e}}',
              '{123,NULL}', '{ab}', '{(1,1),(0,0);(2,2),(0,0)}', '{9}'),
            (2, '{}', null, '{{1,22}}', null, null, null)""");
      copy.execute(
          "create table t (id int primary key, a text[], v varchar[], n text[], c text[], b text[], k int[])",
          """
          insert into t values
            (1, array['"*', '\\*', ' *', ',*', '{*', '', null, 'N***'], '[0:1][2:3]={{a*,c*},{NULL,*}}',
              '{0123,0000}', '{a*}', '{"(1,","(2,"}', '{1,2}'),
            (2, '{}', null, '{{0001,0022}}', null, null, '{1,2}')""");
      assertLikeCopy(
          db,
          copy,
          "a[2], v[0][3], a @> array['N***'], cardinality(n), k[2] + 1",
          step("dx_mask", "a", MASK),
          step("dx_mask", "v", MASK),
          step("dx_pad", "n", "`paras`: [`l`, 4, `0`]"),
          step("dx_mask", "c", MASK),
          step("dx_substr", "b", "`paras`: [0, 3]"),
          step("dx_const", "k", "`paras`: [`{ 01, 2}`]"));
    }
  }

  @Test
  void anArrayKeepsItsBoundsOncePgjdbcTurnsToBinaryTransfer() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select 1 id, '[0:1]={ab,cd}'::text[] a, '{1}'::float8[] f");
      try (Connection masked =
              open(db, true, step("dx_mask", "a", MASK), step("dx_mask", "f", MASK));
          PreparedStatement streamed = masked.prepareStatement("select a, f from t");
          PreparedStatement staged = masked.prepareStatement("select a[0], f[1] from t")) {
        for (int i = 0; i < 8; i++) {
          assertThat(Rows.of(streamed.executeQuery())).containsExactly("[0:1]={a*,c*}|{*}");
          assertThat(Rows.of(staged.executeQuery())).containsExactly("a*|*");
        }
      }
    }
  }

  @Test
  void aTextStepRunsOnEachElementInH2() throws SQLException {
    try (Database db = Engine.H2.create();
        Database copy = Engine.H2.create()) {
      db.execute(
          "create table t (id int primary key, a varchar(9) array, n int array array, k int array)",
          "insert into t values (1, array['a, b', ']x', 'null', null, ''], array[array[12, null], null], array[9]), (2, array[], null, null)");
      copy.execute(
          "create table t (id int primary key, a varchar array, n varchar array array, k int array)",
          "insert into t values (1, array['a***', ']*', 'n***', null, ''], array[array['012', '000'], null], array[1, 2]), (2, array[], null, array[1, 2])");
      assertLikeCopy(
          db,
          copy,
          "cardinality(a), array_contains(a, 'a***'), cardinality(n), k[2] + 1",
          step("dx_mask", "a", MASK),
          step("dx_pad", "n", "`paras`: [`l`, 3, `0`]"),
          step("dx_const", "k", "`paras`: [`[01,2]`]"));
    }
  }

  /** A script writes each text. The row is dirty, or holds what the database makes of the text. */
  private static void assertWritten(Engine engine, String type, List<String> good, List<String> bad)
      throws SQLException {
    try (Database db = engine.create();
        Connection plain = db.connect()) {
      db.execute("create table t (id int primary key, s varchar(99), v " + type + ")");
      List<String> all = new ArrayList<>(good);
      all.addAll(bad);
      try (PreparedStatement insert =
          plain.prepareStatement("insert into t (id, s) values (?, ?)")) {
        for (int i = 0; i < all.size(); i++) {
          insert.setInt(1, i);
          insert.setString(2, all.get(i));
          insert.execute();
        }
      }
      String cast =
          "select s, cast(s as %s) from t where id < %s order by id".formatted(type, good.size());
      assertEveryRoute(db, "s, v", Rows.of(plain, cast), step("dx_aviator", "v", "`code`: `s`"));
    }
  }

  @Test
  void whatAScriptWritesToPostgresIsCheckedAndSpelledAsTheServerDoes() throws SQLException {
    Engine pg = Engine.POSTGRES;
    assertWritten(
        pg,
        "varchar(4)[]",
        List.of(
            "{}",
            "{ a b , \"c\"}",
            "{null,\"null\",n\\ull,a\\ }",
            "[1:1]={a}",
            "[-1:0]={a,b}",
            "{{a},{b}}"),
        List.of(
            "",
            "a",
            "{a",
            "{a}b",
            "{a,}",
            "{a,{b}}",
            "{{a},{b,c}}",
            "[1:2]={a}",
            "{\"a\"b}",
            "{large}"));
    assertWritten(pg, "smallint[]", List.of("{+1,NULL}"), List.of("{a}", "{40000}"));
    assertWritten(pg, "numeric(3,1)[]", List.of("{1,2.25}"), List.of("{100}"));
    assertWritten(pg, "boolean[]", List.of("{true,f}"), List.of("{x}"));
    assertWritten(
        pg, "timestamp[]", List.of("{\"2024-02-29 01:02:03\"}"), List.of("{2023-02-29}", "{x}"));
    assertWritten(
        pg,
        "inet",
        List.of(
            "10.0.0.1",
            "10.0.0.1/32",
            "10.0.0.1/8",
            "::",
            "::1",
            "1::",
            "2001:DB8:0:0:1:0:0:01/64",
            "::ffff:102:304",
            "::1.2.3.4",
            "1:0:2:3:4:5:6:7"),
        List.of("10.*.*.*", "256.0.0.1", "10.0.0.1/33", "localhost", "1::2::3", ""));
    assertWritten(
        pg,
        "cidr",
        List.of("10.0.0.0/8", "10.0.0.1", "0.0.0.0/0", "1::/16"),
        List.of("10.0.0.1/8", "1::1/64"));
    List<String> intervals =
        List.of(
            "14 months",
            "1 day",
            "-1 days +02:03:04.50",
            "2 weeks 100 hours 61 minutes",
            "0 seconds",
            "-1 years 3 days -00:01");
    assertWritten(pg, "interval", intervals, List.of("", "*", "1 fortnight", "1 day *"));
    assertWritten(pg, "interval day to hour", intervals, List.of());
    assertWritten(pg, "interval year", intervals, List.of());
  }

  @Test
  void whatAScriptWritesToAnIntervalInH2IsChecked() throws SQLException {
    assertWritten(
        Engine.H2,
        "interval day to second",
        List.of("1 02:03:04.5", "INTERVAL '-1 00:00:00' DAY TO SECOND"),
        List.of("*", "100 00:00:00", "1 25:00:00"));
    assertWritten(Engine.H2, "interval year(3)", List.of("100"), List.of("1000", "1-2"));
  }

  @Test
  void textWithANulIsDirtyInPostgres() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute(
          "create table t (id int primary key, b bytea, s text)",
          "insert into t values (1, '\\x610062', ''), (2, '\\x616200', '')");
      assertEveryRoute(db, "id, b", List.of("2|ab"), step("dx_substr", "b", "`paras`: [0, 2]"));
      assertEveryRoute(db, "id", List.of("1", "2"), step("dx_hmac", "b", "`key`: `k`"));
      String copy = "`code`: `record.setColumn('s', record.getColumn('b')); record`";
      assertEveryRoute(db, "id, s", List.of(), step("dx_groovy", "s", copy));
    }
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void theTimeoutEndsARegularExpressionThatBacktracks() throws SQLException {
    try (Database db = Engine.H2.create()) {
      db.execute(
          "create table t (id int primary key, s varchar)",
          "insert into t values (1, repeat('a', 200))");
      for (String step :
          List.of(
              step("dx_regex", "s", "`paras`: [`(.*a){30}b`, ``]"),
              step("dx_filter", "s", "`paras`: [`like`, `(.*a){30}b`]"))) {
        try (Connection masked = open(db, true, step);
            Statement statement = masked.createStatement()) {
          statement.setQueryTimeout(1);
          assertThatThrownBy(() -> Rows.of(statement.executeQuery("select s from t")))
              .isInstanceOf(SQLTimeoutException.class);
        }
      }
    }
  }
}
