package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.time.LocalDateTime;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A stored time that the JVM's clock skips is a time like any other. */
class SkippedTimeTest {
  private static final String SKIPPED = "2024-03-10 02:30:00";
  private static final String RULES =
      """
      {"tables": {"t": {"transformer": [
        {"name": "dx_date_trunc", "parameter": {"column": "cut", "paras": ["hour"]}},
        {"name": "dx_substr", "parameter": {"column": "shown", "paras": [0, 19]}},
        {"name": "dx_groovy", "parameter": {"code": "record.setColumn('moved', record.getColumn('kept')); record"}}
      ]}}}
      """;
  private final TimeZone before = TimeZone.getDefault();

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(before);
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void everyRouteKeepsIt(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      String type = engine.isMySqlFamily() ? "datetime" : "timestamp";
      db.execute(
          "create table t (kept %1$s, cut %1$s, shown %1$s, moved %1$s)".formatted(type),
          "insert into t values ('%1$s', '%1$s', '%1$s', null)".formatted(SKIPPED));
      TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
      Path rules = Project.write("rules.json", RULES);
      String sources = "{\"sources\": {\"s\": {\"url\": \"%s\"}},".formatted(db.url());
      Path federated = Project.write("rules.json", sources + RULES.substring(1));
      for (String url :
          List.of(
              db.maskedUrl(rules),
              db.maskedUrl(rules, "pushdown=false"),
              "jdbc:dxtransform:config=" + federated)) {
        try (Connection masked = DriverManager.getConnection(url)) {
          String table = url.endsWith(".json") ? "s.t" : "t";
          for (String select : List.of("select ", "select distinct ")) {
            assertThat(Rows.of(masked, select + "shown from " + table)).containsExactly(SKIPPED);
            assertThat(read(masked, select + "cut from " + table)).isEqualTo("2024-03-10T02:00");
            assertThat(read(masked, select + "moved from " + table)).isEqualTo("2024-03-10T02:30");
            // H2 keeps the zone that it started in, and MariaDB's driver moves what it reads.
            if (engine != Engine.H2 && engine != Engine.MARIADB) {
              assertThat(read(masked, select + "kept from " + table)).isEqualTo("2024-03-10T02:30");
            }
          }
        }
      }
    }
  }

  private static String read(Connection masked, String sql) throws SQLException {
    try (Statement statement =
            masked.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getObject(1, LocalDateTime.class).toString();
    }
  }
}
