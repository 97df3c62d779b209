package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MySQL labels a column with its text, which preparing a statement can change. */
class ViewLabelsTest {
  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void expandingAViewKeepsTheLabelsOfPlainAndPreparedStatements(Engine engine) throws SQLException {
    String schema =
        """
        create table people (id int, pin varchar(12));
        create view listed as select id, pin from people;
        insert into people values (1, '%s');
        """;
    try (Database source = engine.create();
        Database copy = engine.create()) {
      source.script(schema.formatted(Trial.SECRET + "AB"));
      copy.script(schema.formatted("AB"));
      Path rules =
          Project.write(
              "rules.json", Chains.rules(source, Map.of("people", List.of(Chains.maskingPin()))));
      try (Trial trial = new Trial(source, rules, copy)) {
        for (String column : List.of("{fn lcase(pin)}", "id--1", "{d '2024-02-29'}")) {
          String sql = "select " + column + " from listed";
          trial.requireAnswer(new Query(sql));
          trial.requireAnswer(new Query(sql, List.of(), false));
        }
        trial.assertNoFaults();
      }
    }
  }
}
