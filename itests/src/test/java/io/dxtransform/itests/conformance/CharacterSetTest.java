package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MySQL's columns have character sets, in which text that does not fit becomes question marks. */
class CharacterSetTest {
  private static final Query READ = new Query("select concat(name, '') from t");

  static List<Engine> mySqlFamily() {
    return Engine.all().stream().filter(Engine::isMySqlFamily).toList();
  }

  @ParameterizedTest
  @MethodSource("mySqlFamily")
  void maskIsExactWhereTheCharacterSetHoldsItAndRefusedElsewhere(Engine engine)
      throws SQLException {
    for (String pushdown : List.of("pushdown=true", "pushdown=false")) {
      assertThat(masked(engine, "latin1_swedish_ci", "é", pushdown).rows())
          .containsExactly("'Zéé'");
      assertThat(masked(engine, "gbk_bin", "某", pushdown).rows()).containsExactly("'Z某某'");
      assertThat(masked(engine, "utf8mb3_general_ci", "某", pushdown).rows())
          .containsExactly("'Z某某'");
      assertThat((Throwable) masked(engine, "latin1_swedish_ci", "某", pushdown).error())
          .hasMessageContaining("latin1, lacks");
      assertThat((Throwable) masked(engine, "utf8mb3_general_ci", "😀", pushdown).error())
          .hasMessageContaining("utf8mb3, lacks");
    }
  }

  private static Answer masked(Engine engine, String collation, String cover, String option)
      throws SQLException {
    try (Database db = engine.create()) {
      db.execute(
          "create table t (name varchar(9) collate " + collation + ")",
          "insert into t values ('Zoe')");
      String step =
          Chains.builtIn("dx_mask", "name", "\"keepFirst\": 1, \"character\": \"" + cover + "\"");
      try (Connection masked =
          db.masked(
              Project.write("rules.json", Chains.rules(db, Map.of("t", List.of(step)))), option)) {
        return Answer.of(masked, READ);
      }
    }
  }
}
