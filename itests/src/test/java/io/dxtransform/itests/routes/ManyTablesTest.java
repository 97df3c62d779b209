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
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A key with a wildcard, over more tables than a connect binds. */
class ManyTablesTest {
  private static final int TABLES = 510;

  private static Path rules(String column) {
    return Project.write(
        "rules.json",
        """
        {"tables": {"*": {"transformer": [{"name": "dx_mask", "parameter": {"column": "%s"}}]},
          "t1": {"transformer": [{"name": "dx_hide", "parameter": {"column": "id"}}]}}}
        """
            .formatted(column));
  }

  private static void assertFailsToConnect(Database db, Path rules, String message) {
    assertThatThrownBy(() -> db.masked(rules)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void eachConnectStillFindsWhatMatchesNothing(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      String storage = engine.isMySqlFamily() ? " engine memory" : "";
      db.execute(
          IntStream.range(0, TABLES)
              .mapToObj(i -> "create table t" + i + " (id int, n int)" + storage)
              .toArray(String[]::new));
      db.execute("create table z (home_phone varchar(9))", "insert into z values ('SECRET')");
      assertFailsToConnect(db, rules("*fone"), "*fone");
      Path rules = rules("*phone");
      for (int connect = 0; connect < 2; connect++) {
        try (Connection masked = db.masked(rules)) {
          assertThat(Rows.of(masked, "select * from z")).containsExactly("******");
          assertThat(Rows.of(masked, "explain select * from t400"))
              .noneMatch(line -> line.contains("route"));
        }
      }
      db.execute("alter table t1 rename to renamed");
      assertFailsToConnect(db, rules, "matches no table");
      db.execute("alter table renamed rename to t1", "drop table z");
      assertFailsToConnect(db, rules, "*phone");
    }
  }
}
