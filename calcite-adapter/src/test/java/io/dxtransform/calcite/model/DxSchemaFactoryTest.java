package io.dxtransform.calcite.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example model on Calcite's own driver, with a view of the model's beside it. */
class DxSchemaFactoryTest {
  private static final Path CONF = Path.of("../conf").toAbsolutePath();
  private static final String VIEW =
      """
      "schemas": [{"name": "other", "tables": [
        {"name": "KEYS", "type": "view", "sql": "select 1 as k union all select 3"}]},
      """;

  private static Connection connection;

  @BeforeAll
  static void connect(@TempDir Path folder) throws IOException, SQLException {
    Path data = folder.resolve("sample.sql");
    Files.writeString(
        data,
        Files.readString(CONF.resolve("sample.sql"))
            + "create table fine (id int, n decfloat, t timestamp(6)); insert into fine values"
            + " (1, 1.0000000000000000000000001, '2024-01-01 10:00:00.654321'),"
            + " (2147483647, 2, '2024-01-01 10:00:00.5')");
    Files.writeString(
        folder.resolve("federated.json"),
        Files.readString(CONF.resolve("federated.json")).replace("conf/sample.sql", data + ""));
    Path model = folder.resolve("model.json");
    Files.writeString(
        model,
        Files.readString(CONF.resolve("calcite-model.json")).replace("\"schemas\": [", VIEW));
    connection = DriverManager.getConnection("jdbc:calcite:caseSensitive=false;model=" + model);
  }

  @AfterAll
  static void close() throws SQLException {
    connection.close();
  }

  private static List<String> rows(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      ResultSet result = statement.executeQuery();
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(result.getObject(i)));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  @Test
  void joinsSeeOnlyTransformedRows() throws SQLException {
    assertThat(
            rows(
                "select c.phone, sum(o.amount) from customers c"
                    + " join sales.orders o on o.customer_id = c.id group by c.phone order by 1"))
        .containsExactly("138****5678|155.50", "139****4321|99.99");
    assertThat(rows("select phone from customers where id < ? order by id desc", 5))
        .containsExactly("139****4321", "138****5678");
  }

  @Test
  void decimalsAndTimesStayExact() throws SQLException {
    assertThat(rows("select sum(n), sum(cast(id as bigint)) from fine"))
        .containsExactly("3.0000000000000000000000001|2147483648");
    assertThat(rows("select cast(t as varchar) from fine where n > 1 and id = 1"))
        .containsExactly("2024-01-01 10:00:00.654321");
    assertThat(rows("select t from fine where id > 1")).containsExactly("2024-01-01 10:00:00.5");
  }

  @Test
  void anotherSchemaJoinsTheTransformedRows() throws SQLException {
    assertThat(rows("select c.phone from customers c join other.keys on k = c.id"))
        .containsExactly("138****5678");
  }

  @Test
  void aQueryOnOtherSchemasIsLeftAlone() throws SQLException {
    assertThat(rows("select avg(k + 1) from other.keys")).containsExactly("3");
  }

  @Test
  void aConnectionWithoutOurSchemasIsLeftAloneAfterOneOfOurStatementsFailed() throws SQLException {
    assertThatThrownBy(() -> rows("select missing from customers"))
        .hasStackTraceContaining("MISSING");
    try (Connection plain = DriverManager.getConnection("jdbc:calcite:")) {
      ResultSet result =
          plain.createStatement().executeQuery("select avg(k + 1) from (values 1, 2) t(k)");
      assertThat(result.next()).isTrue();
      assertThat(result.getObject(1)).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select avg(id) from customers",
        "select sum(id) from fine",
        "select t from fine",
        "select n from fine join other.keys on k = id",
        "select avg(id) from customers, other.keys",
        "select id + k from fine, other.keys",
        "delete from customers"
      })
  void whatCalciteWouldRoundOrWrapIsRefused(String sql) {
    assertThatThrownBy(() -> rows(sql)).hasStackTraceContaining("dxtransform refused");
  }
}
