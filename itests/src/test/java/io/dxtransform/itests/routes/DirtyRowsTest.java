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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DirtyRowsTest {
  private static final String GROUPED = "select score, count(*) from customers group by score";

  private static List<String> logged(Path rules) throws IOException {
    Path log = rules.resolveSibling("dirty.jsonl");
    return Files.exists(log) ? Files.readAllLines(log) : List.of();
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void aScanLogsEachDirtyRowOnceWithoutValues(Engine engine) throws SQLException, IOException {
    Path rules = Shop.rules("\"dirtyLog\": {\"path\": \"dirty.jsonl\"}");
    try (Shop shop = new Shop(engine, 100);
        Connection masked = shop.source.masked(rules)) {
      assertThat(Rows.of(masked, "select id from customers order by id limit 60")).hasSize(60);
      assertThat(logged(rules))
          .hasSize(2)
          .allMatch(line -> line.contains("dx_replace") && !line.contains("\"12\""));
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aSweepLogsTheRowsThatTheSourceDropsOnceInFiveMinutes(Engine engine)
      throws SQLException, IOException {
    Path rules = Shop.rules("\"dirtyLog\": {\"path\": \"dirty.jsonl\"}");
    Path unswept = Shop.rules("\"dirtyLog\": {\"path\": \"dirty.jsonl\", \"sweep\": false}");
    try (Shop shop = new Shop(engine, 100)) {
      for (Path each : List.of(rules, rules, unswept)) {
        try (Connection masked = shop.source.masked(each)) {
          assertThat(Rows.of(masked, GROUPED)).hasSize(9);
        }
      }
    }
    assertThat(logged(rules)).hasSize(2);
    assertThat(logged(unswept)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theErrorLimitCountsTheStatementsOwnRowsOnEveryRoute(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100)) {
      for (String limit : List.of("{\"record\": 1}", "{\"percentage\": 0.021}")) {
        for (String pushdown : List.of("pushdown=true", "pushdown=false")) {
          try (Connection masked =
              shop.source.masked(
                  Shop.rules("\"errorLimit\": " + limit, "\"dirtyLog\": {\"path\": \"log\"}"),
                  pushdown)) {
            assertThat(Rows.of(masked, "select sum(score) from customers where id > 7"))
                .containsExactly("415");
            for (String sql :
                List.of(GROUPED, "select id from customers", "select count(*) from customers")) {
              assertThatThrownBy(() -> Rows.of(masked, sql), "%s %s %s", limit, pushdown, sql)
                  .hasMessageContaining("errorLimit");
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aResultThatLostDirtyRowsWarnsIfAsked(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 100);
        Connection masked =
            shop.source.masked(Shop.rules("\"dirtyLog\": {\"path\": \"log\", \"warn\": true}"));
        Statement statement = masked.createStatement()) {
      for (String sql : List.of(GROUPED, "select id from customers")) {
        ResultSet result = statement.executeQuery(sql);
        Rows.of(result);
        assertThat(result.getWarnings().getMessage()).contains("2");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void textThatIsNoLabelOfAnEnumMakesItsRowDirty(Engine engine) throws SQLException {
    String labels = "enum ('a', 'it''s', '好')";
    String rules =
        """
        {"tables": {"t": {"transformer": [{"name": "dx_aviator", "parameter": {"column": "mood", "code": "wanted"}}]}},
         "dirtyLog": {"path": "log"}}
        """;
    try (Database db = engine.create()) {
      if (engine == Engine.POSTGRES) {
        db.execute("create type moods as " + labels);
      }
      db.execute(
          "create table t (wanted varchar(9), mood "
              + (engine == Engine.POSTGRES ? "moods" : labels)
              + ")",
          "insert into t values ('it''s', 'a'), ('好', 'a'), ('***', 'a')");
      try (Connection masked = db.masked(Project.write("rules.json", rules))) {
        assertThat(Rows.of(masked, "select mood from t")).containsExactly("it's", "好");
        assertThat(Rows.of(masked, "select count(*) from t")).containsExactly("2");
      }
    }
  }
}
