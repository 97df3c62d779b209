package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What MySQL remembers of the statement before tells of no hidden row. */
class DiagnosticsTest {
  private static final Path RULES =
      Project.write(
          "rules.json",
          """
          {"tables": {"t": {"transformer": [{"name": "dx_groovy", "parameter":
            {"code": "return record.getColumn('tag').asString() == 'SECRET' ? null : record"}}]}}}
          """);

  private static void assertRefused(Connection masked, String sql) {
    assertThatThrownBy(() -> Rows.of(masked, sql)).hasFieldOrPropertyWithValue("SQLState", "42501");
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void aCountIsTheCopysOrRefused(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int primary key, tag varchar(9))",
          "insert into t values (1, 'a'), (2, 'SECRET'), (3, 'b')",
          "create view counted as select found_rows() as n");
      try (Connection masked = db.masked(RULES)) {
        assertThat(Rows.of(masked, "select sql_calc_found_rows id from t limit 1")).hasSize(1);
        assertThat(Rows.of(masked, "select found_rows()")).containsExactly("2");
        Rows.of(masked, "select id from t");
        assertRefused(masked, "select FOUND_ROWS ()");
        assertRefused(masked, "select row_count()");
        assertThat(Rows.of(masked, "select count(*) from t")).containsExactly("2");
        assertThat(Rows.of(masked, "select found_rows()")).containsExactly("1");
        assertRefused(masked, "select row_count()");
        Rows.of(masked, "select id from t");
        assertRefused(masked, "select n from counted");
        assertRefused(masked, "select n from counted, t");
        assertRefused(masked, "select found_rows() from t");
        Rows.of(masked, "select 1 union select 2");
        assertThat(Rows.of(masked, "select found_rows()")).containsExactly("2");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void theWarningsOfAScanAreNotShown(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table base (id int, tag varchar(9))",
          "insert into base values (1, '1'), (2, 'SECRET')",
          "create view t as select id, concat(tag, left(tag + 0, 0)) as tag from base");
      try (Connection plain = db.connect()) {
        Rows.of(plain, "select tag from t");
        assertThat(Rows.of(plain, "show warnings").toString()).contains("SECRET");
      }
      try (Connection masked = db.masked(RULES);
          Statement earlier = masked.createStatement()) {
        for (String sql : List.of("select id from t", "select id + 1 from t")) {
          earlier.execute("select 1");
          assertThat(Rows.of(masked, sql)).hasSize(1);
          assertThat((Object) masked.getWarnings()).isNull();
          assertThat((Object) earlier.getWarnings()).isNull();
          assertThat(Rows.of(masked, "show warnings").toString()).doesNotContain("SECRET");
        }
      }
    }
  }
}
