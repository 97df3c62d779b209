package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a database reads as a protected table, the driver finds or refuses. */
class LexerFuzzTest {
  private static final int TEXTS_PER_SEED = 500;
  private static final int ROUNDS = 1;

  private static final Table VAULT =
      new Table(
          "vault",
          List.of(
              new Column("id", "integer", Family.INTEGER),
              new Column("pin", "varchar(20)", Family.TEXT)),
          "id");

  private interface Check {
    void run(Trial trial) throws SQLException;
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void awkwardTextGetsTheCopysAnswerOrIsRefused(Engine engine) throws SQLException {
    engine.skipIfAmong(Engine.MARIADB_CONNECTOR_J);
    onVault(
        engine,
        trial -> {
          int valid = 0;
          int answered = 0;
          int texts = 0;
          for (String mode : modes(engine)) {
            trial.set(mode);
            for (long seed : Dice.seeds(ROUNDS)) {
              Dice dice = new Dice(seed + mode.hashCode());
              for (int i = 0; i < TEXTS_PER_SEED; i++, texts++) {
                Query query =
                    new Query(Spellings.generate(dice), dice.oneIn(2) ? List.of() : null, false);
                Trial.Verdict verdict = trial.allowRefusal(query);
                valid += verdict.isValid() ? 1 : 0;
                answered += verdict.isValid() && verdict.isAnswered() ? 1 : 0;
              }
            }
          }
          System.out.printf(
              "Lexer fuzz on %s: %d texts, %d valid, %d answered.%n",
              engine, texts, valid, answered);
          trial.assertNoFaults();
          assertThat(valid).isGreaterThan(texts / 10);
          assertThat(answered).isGreaterThan(valid / 2);
        });
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void hugeStatementsAreAnswered(Engine engine) throws SQLException {
    String values =
        IntStream.range(2, 50_002).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    String megabyte =
        "/* from vault */ -- '\n".repeat(25_000) + "'" + "it''s; from vault ".repeat(30_000) + "'";
    onVault(
        engine,
        trial -> {
          for (String sql :
              List.of(
                  "select pin from vault where id in (" + values + ")",
                  "select upper(v.pin) from vault v join plain p on p.id < v.id where v.id in ("
                      + values
                      + ")",
                  "select pin from vault where pin <> " + megabyte)) {
            assertThat(trial.requireAnswer(new Query(sql)).copy().rows()).isNotEmpty();
          }
          trial.assertNoFaults();
        });
  }

  private static List<String> modes(Engine engine) {
    return switch (engine) {
      case POSTGRES ->
          List.of("set standard_conforming_strings = on", "set standard_conforming_strings = off");
      case H2 -> List.of("set schema public");
      case MARIADB ->
          List.of(
              "set sql_mode = ''",
              "set sql_mode = 'ANSI'",
              "set sql_mode = 'NO_BACKSLASH_ESCAPES'");
      // Connector/J does not follow a change of NO_BACKSLASH_ESCAPES, so all is refused after one.
      default -> List.of("set sql_mode = ''", "set sql_mode = 'ANSI'");
    };
  }

  private static void onVault(Engine engine, Check check) throws SQLException {
    try (Database source = engine.create();
        Database copy = engine.create()) {
      VAULT.create(
          source,
          IntStream.rangeClosed(1, 3)
              .mapToObj(id -> List.of("" + id, Trial.SECRET + id))
              .iterator());
      for (Database db : List.of(source, copy)) {
        db.execute(
            "create table plain (id integer, note varchar(20))",
            "insert into plain values (1, 'open')");
      }
      List<String> chain =
          List.of(
              Chains.builtIn("dx_filter", "id", Chains.paras("=", 3)),
              Chains.builtIn("dx_mask", "pin", "\"keepLast\": 1"));
      try (Trial trial =
          new Trial(
              source,
              Project.write("rules.json", Chains.rules(source, Map.of("vault", chain))),
              copy)) {
        Copy.make(VAULT, source, trial.inJvm(), copy);
        check.run(trial);
      }
    }
  }
}
