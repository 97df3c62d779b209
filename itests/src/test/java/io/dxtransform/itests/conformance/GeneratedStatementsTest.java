package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Generated chains, data and statements. With pushdown a step runs as SQL, and the copy comes from
 * its JVM form, so this also holds the two forms equal.
 */
class GeneratedStatementsTest {
  private static final int ROUNDS = 4;

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void everyRouteAnswersAsTheCopyDoes(Engine engine) throws IOException, SQLException {
    List<Statements.Template> templates = Statements.Template.of(engine);
    long[] seeds = Dice.seeds(ROUNDS);
    List<String> faults = new ArrayList<>();
    int withRows = 0;
    for (long seed : seeds) {
      Dice dice = new Dice(seed);
      try (Database source = engine.create();
          Database copy = engine.create();
          World world = new World(dice, source, copy)) {
        Trial trial = world.trial();
        for (Table table : world.relations().subList(0, 2)) {
          readEachColumn(trial, table);
        }
        for (Statements.Template template : templates) {
          Query query = Statements.generate(engine, dice, world.relations(), template);
          withRows += trial.requireAnswer(query).copy().rows().isEmpty() ? 0 : 1;
        }
        if (!trial.faults().isEmpty()) {
          faults.add("\nseed " + seed + " on " + world + "\n" + String.join("\n", trial.faults()));
        }
      } catch (SQLException e) {
        faults.add("\nseed " + seed + " on " + engine + " has no copy: " + e);
      }
    }
    assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
    assertThat(withRows)
        .as("statements that return rows")
        .isGreaterThan(seeds.length * templates.size() / 2);
  }

  /** Alone, a column takes its SQL form even where another column's step has none. */
  private static void readEachColumn(Trial trial, Table table) {
    trial.requireExactTypes(new Query("select * from " + table.name()));
    for (Column column : table.columns()) {
      Query query =
          new Query(
              "select * from (select id as row_id, "
                  + column.name()
                  + " from "
                  + table.name()
                  + ") t");
      // A source computes a column twice when it both tests and returns it.
      trial.requireAnswer(
          new Query(
              "select %2$s from %1$s where coalesce(%2$s, %2$s) is not null"
                  .formatted(table.name(), column.name())));
      // MySQL has no expression of the type BINARY, and none of VARCHAR without a limit.
      if (column.type().startsWith("binary(")
          || column.type().equals("varchar(" + Copy.MYSQL_WIDTH + ")")) {
        trial.requireAnswer(query);
      } else {
        trial.requireExactTypes(query);
      }
    }
  }
}
