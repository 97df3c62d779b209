package io.dxtransform.itests.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries across sources give what PostgreSQL gives on a transformed copy. */
class SameAsPostgresTest {
  private static Database raw;
  private static Database copy;
  private static Connection federated;

  /** Has memory for only a few rows, so that nearly every operator spills. */
  private static Connection spilling;

  private static Connection oracle;

  @BeforeAll
  static void connect() throws Exception {
    raw = Engine.POSTGRES.create();
    copy = Engine.POSTGRES.create();
    raw.script(resource("shop.sql"));
    copy.script(resource("shop.sql") + resource("copy.sql"));
    federated =
        DriverManager.getConnection(
            Federated.url(
                Federated.source(raw, "crm"), Federated.source(raw, "sales"), Federated.masking()));
    spilling =
        DriverManager.getConnection(
            Federated.url(
                Federated.source(raw, "crm"),
                Federated.source(raw, "sales"),
                Federated.masking()
                    + ", \"maxMemory\": "
                    + Integer.getInteger("federation.maxMemory", 8000)));
    oracle = copy.connect();
    oracle.setSchema("crm");
  }

  @AfterAll
  static void close() throws SQLException {
    federated.close();
    spilling.close();
    oracle.close();
    raw.close();
    copy.close();
  }

  private static String resource(String name) throws IOException {
    return Files.readString(Project.file("itests/src/test/resources/federation/" + name));
  }

  static Stream<String> everyday() throws IOException {
    return resource("everyday.sql").lines();
  }

  @ParameterizedTest
  @MethodSource("everyday")
  void everydayStatementsGiveTheSameRows(String sql) throws SQLException {
    assertSame(sql);
  }

  /** The properties federation.seed and federation.queries make a longer run of it. */
  @Test
  void generatedQueriesGiveTheSameRows() throws SQLException {
    QueryGenerator generator = new QueryGenerator(Long.getLong("federation.seed", 1));
    for (int i = Integer.getInteger("federation.queries", 300); i > 0; i--) {
      assertSame(generator.next());
    }
  }

  /** Calcite reads each of these in another way than a database does. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1 from sales.rates r, crm.customers c right join sales.orders o on o.id = c.id",
        "select (select max(o.id)) from sales.orders o",
        "select id from crm.customers a right join sales.orders b using (id) join sales.orders c using (id)",
        "select sum(id) over (w rows 1 preceding) from sales.orders window w as (order by id)",
        "select (select a.id) from sales.orders a, sales.orders b where a.id = b.id + 2 group by b.id, a.id",
        "select '1' || 2 * 3",
        "select 1 /* /* nested */ , 2 -- */",
        "select substring('abc', '2')",
        "select id from crm.customers order by attrs",
        "select sum(id) over (order by id range 2 preceding) from sales.orders"
      })
  void whatWouldComeOutWrongIsRefused(String sql) {
    Federated.assertState(federated, sql, "42501", "refused");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select age + 1 from crm.customers",
        "select id * 9000000000000000000 from crm.customers",
        "select cast(balance as numeric(5, 2)) from crm.customers",
        "select cast(balance as int) from crm.customers",
        "select id / (id - 3) from sales.orders",
        "select cast(name as int) from crm.customers",
        "select (select id from sales.orders)",
        "select nothing from sales.orders",
        "select * from sales.nothing"
      })
  void failuresHaveTheSameState(String sql) {
    SQLException expected = catchThrowableOfType(SQLException.class, () -> Rows.of(oracle, sql));
    Federated.assertState(federated, sql, expected.getSQLState(), "");
  }

  @Test
  void otherNamesOfFunctionsMeanWhatPostgresNamesDo() throws SQLException {
    String ours =
        "select instr(name, 'l'), ifnull(age, 0), nvl(city, 'x'), lcase(name), ucase(name),"
            + " truncate(score, 2), year(born), quarter(born), month(born), day(born), hour(created),"
            + " minute(created), floor(created to month), ";
    String theirs =
        "select strpos(name, 'l'), coalesce(age, 0), coalesce(city, 'x'), lower(name), upper(name),"
            + " trunc(score, 2), extract(year from born), extract(quarter from born),"
            + " extract(month from born), extract(day from born), extract(hour from created),"
            + " extract(minute from created), date_trunc('month', created), ";
    String rest =
        "pow(id, 2), sqrt(id), ln(id), log10(id), exp(weight), ceiling(score), char_length(name),"
            + " repeat(city, 2), starts_with(name, 'a'), btrim(name, 'a1'), rtrim(city), date(seen),"
            + " to_char(created, 'Q/SS.MS US') from crm.customers";
    assertThat(rows(federated, ours + rest)).isEqualTo(rows(oracle, theirs + rest));
  }

  @Test
  void labelsAndTypesAreTheSame() throws SQLException {
    String sql =
        "select *, C.ID, count(*) over (), upper(name), 1 + 1, age as \"Years\", c.id::text,"
            + " avg(age) over () from crm.customers c join sales.orders o on o.id = c.id";
    assertThat(header(federated, sql)).isEqualTo(header(oracle, sql));
  }

  @Test
  void parametersAreNeverRounded() throws SQLException {
    String sql =
        "select id, balance * ?, ? || name from crm.customers where id < ? and id <> ? and born > ?"
            + " and created <> ? and name not like ? and city in (?, ?) order by id limit ?";
    Object[] values = {
      new BigDecimal("1.0005"),
      "'; --",
      90.5,
      (short) 9,
      LocalDateTime.of(1960, 7, 21, 12, 0),
      Timestamp.valueOf("2024-01-14 11:20:00.654321"),
      "B%",
      "北京",
      "Paris",
      11L
    };
    assertThat(rows(federated, sql, values)).hasSize(11).isEqualTo(rows(oracle, sql, values));
    assertThatThrownBy(() -> rows(federated, "select id + ? from sales.orders", 0.5))
        .hasMessageContaining("CAST(? AS NUMERIC)");
  }

  @Test
  void aCalendarGivesATimestampItsZone() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    for (Connection connection : List.of(oracle, federated)) {
      try (PreparedStatement statement =
          connection.prepareStatement("select id from customers where created = ? and seen = ?")) {
        statement.setTimestamp(
            1, Timestamp.from(Instant.parse("2024-01-14T02:20:00.654321Z")), tokyo);
        statement.setTimestamp(
            2, Timestamp.from(Instant.parse("2024-03-30T08:43:20.123456Z")), tokyo);
        assertThat(Rows.of(statement.executeQuery())).containsExactly("2");
      }
    }
  }

  private static void assertSame(String sql) throws SQLException {
    List<String> expected = rows(oracle, sql);
    assertThat(rows(federated, sql)).as(sql).isEqualTo(expected);
    // All values of one STRING_AGG must fit in memory.
    if (!sql.contains("string_agg")) {
      assertThat(rows(spilling, sql)).as("spilled: %s", sql).isEqualTo(expected);
    }
  }

  private static List<String> header(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ResultSetMetaData meta = statement.getMetaData();
      List<String> header = new ArrayList<>();
      for (int i = 1; i <= meta.getColumnCount(); i++) {
        header.add(meta.getColumnLabel(i) + " " + meta.getColumnType(i));
      }
      return header;
    }
  }

  private static List<String> rows(Connection connection, String sql, Object... parameters)
      throws SQLException {
    List<String> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      ResultSet result = statement.executeQuery();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(cell(result, i));
        }
        rows.add(row.toString());
      }
    } catch (SQLException e) {
      throw new SQLException(e.getMessage() + "\n" + sql, e.getSQLState(), e);
    }
    if (!sql.replaceAll("\\(.*\\)", "").contains("order by")) {
      Collections.sort(rows);
    }
    return rows;
  }

  /** Decimals must agree in every digit, and floats in twelve, since sums depend on their order. */
  private static String cell(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof Number) {
      MathContext digits = new MathContext(value instanceof Double ? 12 : 0);
      return new BigDecimal(value.toString(), digits).stripTrailingZeros().toPlainString();
    } else if (value instanceof byte[] bytes) {
      return Arrays.toString(bytes);
    }
    boolean printed =
        value instanceof Boolean || value instanceof java.util.Date && !(value instanceof Time);
    return printed ? value.toString() : result.getString(column);
  }
}
