package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Parameters keep their numbers and their meaning, wherever a plan moves or repeats them. */
class ParametersTest {
  /** pgjdbc prepares on the server, and turns to binary values, after five runs. */
  private static final int RUNS = 7;

  private interface Setter {
    void set(PreparedStatement statement) throws SQLException;
  }

  /** A column, and a way to bind its value in the first row to parameter 2. */
  private record Case(String column, Setter setter) {}

  private static final List<Case> CASES =
      List.of(
          new Case("name", s -> s.setString(2, "Ann")),
          new Case("name", s -> s.setObject(2, "Ann", Types.VARCHAR)),
          new Case("name", s -> s.setCharacterStream(2, new StringReader("Ann"), 3)),
          new Case("name", s -> s.setCharacterStream(2, new StringReader("Anna"), 3)),
          new Case("phone", s -> s.setString(2, "张**😀5")),
          new Case("phone", s -> s.setString(2, "张三丰😀5")),
          new Case(
              "name",
              s -> s.setAsciiStream(2, new ByteArrayInputStream(new byte[] {'A', 'n', 'n'}), 3)),
          new Case("phone", s -> s.setNull(2, Types.VARCHAR)),
          new Case("id", s -> s.setByte(2, (byte) 1)),
          new Case("id", s -> s.setObject(2, "1", Types.INTEGER)),
          new Case("id", s -> s.setObject(2, 1, JDBCType.BIGINT.getVendorTypeNumber())),
          new Case("id", s -> s.setDouble(2, 1.25)),
          new Case("id", s -> s.setBigDecimal(2, new BigDecimal("1.00"))),
          new Case("id", s -> s.setObject(2, null)),
          new Case("age", s -> s.setShort(2, (short) 30)),
          new Case("age", s -> s.setInt(2, 37)),
          new Case("big", s -> s.setLong(2, 5_000_000_000L)),
          new Case("pay", s -> s.setBigDecimal(2, new BigDecimal("12.75"))),
          new Case("pay", s -> s.setFloat(2, 12.75f)),
          new Case("born", s -> s.setDate(2, Date.valueOf("1990-07-01"))),
          new Case("born", s -> s.setObject(2, LocalDate.of(1990, 7, 1))),
          new Case("seen", s -> s.setTimestamp(2, Timestamp.valueOf("2020-02-29 13:00:00"))),
          new Case("seen", s -> s.setObject(2, LocalDateTime.of(2020, 2, 29, 13, 0))),
          new Case(
              "seen",
              s ->
                  s.setTimestamp(
                      2,
                      new Timestamp(1582952400000L),
                      Calendar.getInstance(TimeZone.getTimeZone("GMT+8")))),
          new Case("vip", s -> s.setBoolean(2, true)),
          new Case("score", s -> s.setDouble(2, 2.5)),
          new Case("clock", s -> s.setTime(2, Time.valueOf("11:12:13"))),
          new Case("data", s -> s.setBytes(2, new byte[] {'x', 'y'})),
          new Case(
              "data",
              s -> s.setBinaryStream(2, new ByteArrayInputStream(new byte[] {'x', 'y'}), 2)));

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aParameterOfEachTypeSelectsTheCopysRows(Engine engine) throws SQLException {
    SoftAssertions softly = new SoftAssertions();
    try (Database raw = Accounts.raw(engine);
        Database copy = Accounts.copy(engine);
        Connection bare = copy.connect()) {
      for (Route route : Route.values()) {
        try (Connection builtIn = route.open(raw, Accounts.RULES.formatted(""));
            Connection scripted = route.open(raw, Accounts.RULES.formatted(Accounts.SCRIPTS))) {
          for (Case each : CASES) {
            String sql =
                "select id, phone from {accounts} where id >= ? and "
                    + each.column
                    + " = ? and id < ? order by id";
            Connection masked =
                Accounts.BUILT_IN_COLUMNS.contains(each.column) ? builtIn : scripted;
            softly
                .assertThatCode(
                    () ->
                        assertThat(run(masked, route.sql(sql), each))
                            .isEqualTo(run(bare, Route.STREAM.sql(sql), each)))
                .as("%s, case %d", route, CASES.indexOf(each))
                .doesNotThrowAnyException();
          }
        }
      }
    }
    assertThat(
            softly.assertionErrorsCollected().stream()
                .map(e -> e.getMessage().replaceAll("(?m)^\\s*at .*\n", ""))
                .toList())
        .isEmpty();
  }

  private static List<List<String>> run(Connection connection, String sql, Case each)
      throws SQLException {
    List<List<String>> results = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(3, 9);
      for (int run = 0; run < RUNS; run++) {
        each.setter.set(statement);
        statement.setInt(1, run % 3);
        results.add(Rows.of(statement.executeQuery()));
      }
    }
    return results;
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void parametersAroundSeveralTablesAndInALimitKeepTheirNumbers(Engine engine) throws SQLException {
    List<String> queries =
        List.of(
            "select id, phone, age, born from {accounts} where id > ? order by id limit ? offset ?",
            "select a.id + ?, b.phone from (select * from {accounts} where id > ?) a"
                + " join (select * from {accounts}) b on b.id = a.id + ? order by 1");
    try (Database raw = Accounts.raw(engine);
        Database copy = Accounts.copy(engine);
        Connection bare = copy.connect()) {
      for (Route route : Route.values()) {
        for (String sql : queries) {
          try (Connection masked = route.open(raw, Accounts.RULES.formatted(""));
              PreparedStatement actual = masked.prepareStatement(route.sql(sql));
              PreparedStatement expected = bare.prepareStatement(Route.STREAM.sql(sql))) {
            assertThat(actual.getParameterMetaData().getParameterCount()).isEqualTo(3);
            for (int run = 0; run < 12; run++) {
              for (PreparedStatement statement : List.of(actual, expected)) {
                statement.setInt(3, run % 2);
                statement.setInt(2, run % 3);
                statement.setInt(1, run % 4);
              }
              assertThat(Rows.of(actual.executeQuery()))
                  .as("%s %s %d", route, sql, run)
                  .isEqualTo(Rows.of(expected.executeQuery()));
            }
            actual.clearParameters();
            assertThatThrownBy(actual::executeQuery).isInstanceOf(SQLException.class);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aStreamIsReadOnceHoweverOftenThePlanSendsIt(Engine engine) throws SQLException {
    try (Database db = Accounts.raw(engine);
        Connection masked = Route.STAGED.open(db, Accounts.RULES.formatted(""));
        PreparedStatement statement =
            masked.prepareStatement("select upper(phone) from accounts where name = ?")) {
      statement.setCharacterStream(1, new StringReader("Di"));
      assertThat(Rows.of(statement.executeQuery())).containsExactly("1**01");
      assertThat(Rows.of(statement.executeQuery())).containsExactly("1**01");
    }
  }
}
