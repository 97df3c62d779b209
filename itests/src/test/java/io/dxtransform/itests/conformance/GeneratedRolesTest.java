package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Generated statements under generated roles, role variables and column patterns. Each login must
 * get the answers of its own copy. Odd seeds set {@code denyByDefault}.
 */
class GeneratedRolesTest {
  private static final int ROUNDS = 2;
  private static final int STATEMENTS_PER_ROUND = 30;
  private static final String ANY = "statement";
  private static final String WITH_ROWS = "statement that gives every login rows";
  private static final String DIFFERING = "statement whose rows differ between logins";

  private final Coverage coverage = new Coverage();

  /** Roles do not depend on the real driver, so one for each database is enough. */
  static Stream<Engine> databases() {
    return Engine.withDialect().stream().filter(engine -> engine != Engine.MARIADB_CONNECTOR_J);
  }

  @ParameterizedTest
  @MethodSource("databases")
  void eachLoginGetsTheAnswersOfItsOwnCopy(Engine engine) throws Exception {
    List<Statements.Template> templates = Statements.Template.of(engine);
    List<String> faults = new ArrayList<>();
    for (long seed : Dice.seeds(ROUNDS)) {
      Dice dice = new Dice(seed);
      try (Database source = engine.create();
          Audiences audiences = new Audiences(dice, source, seed % 2 == 1)) {
        for (Table table : audiences.relations()) {
          String all = "select * from " + table.name();
          ask(audiences, new Query(all));
          ask(audiences, new Query(all + " union all " + all));
        }
        for (Statements.Template template :
            dice.shuffled(templates).subList(0, STATEMENTS_PER_ROUND)) {
          ask(
              audiences,
              Statements.generate(engine, dice, audiences.relations(), List.of(), template));
        }
        List<String> own =
            audiences.trials().stream().flatMap(trial -> trial.faults().stream()).toList();
        if (!own.isEmpty()) {
          faults.add("\nseed " + seed + " on " + audiences);
          faults.addAll(own);
        }
      } catch (SQLException e) {
        faults.add("\nseed " + seed + " on " + engine + " stopped: " + e);
      }
    }
    System.out.println("Roles on " + engine + ": " + coverage);
    assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
    assertThat(coverage.count(WITH_ROWS)).isGreaterThan(coverage.count(ANY) / 3);
    assertThat(coverage.count(DIFFERING)).isPositive();
  }

  private void ask(Audiences audiences, Query query) {
    List<Trial.Verdict> verdicts =
        audiences.trials().stream().map(trial -> trial.requireAnswer(query)).toList();
    coverage.expect(ANY, true);
    coverage.expect(WITH_ROWS, verdicts.stream().allMatch(Trial.Verdict::isAnsweredWithRows));
    coverage.expect(
        DIFFERING, verdicts.stream().map(verdict -> verdict.copy().rows()).distinct().count() > 1);
  }
}
