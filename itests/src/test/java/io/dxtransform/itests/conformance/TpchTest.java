package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TpchTest {
  private static final double SCALE =
      Double.parseDouble(System.getProperty("conformance.scale", "0.01"));

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void everyQueryAnswersAsTheCopyDoes(Engine engine) throws IOException, SQLException {
    engine.skipIfAmong(Engine.MARIADB);
    try (Database source = engine.create();
        Database copy = engine.create()) {
      Tpch.load(source, SCALE);
      try (Trial trial = new Trial(source, Project.write("rules.json", Tpch.rules(source)), copy)) {
        Tpch.copy(source, trial.inJvm(), copy, SCALE);
        if (engine == Engine.POSTGRES) {
          trial.addGateway(source.newUser("all tables in schema public"));
        } else if (Trial.THROUGH_GATEWAY) {
          Database reader = source.newUser("*");
          source.execute("grant show view on * to " + reader.grantee());
          trial.addGateway(reader);
        }
        for (int number = 1; number <= Tpch.QUERIES; number++) {
          Answer expected = trial.requireAnswer(new Query(Tpch.query(number), null, true)).copy();
          assertThat(expected.rows())
              .as("query %d on the copy: %s", number, expected.error())
              .isNotEmpty();
        }
        trial.assertNoFaults();
      }
    }
  }
}
