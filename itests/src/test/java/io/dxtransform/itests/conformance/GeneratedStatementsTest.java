package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Generated chains, data and statements, between settings and DDL, as a user who can only read.
 * With pushdown a step runs as SQL, and the copy of a generated chain comes from its JVM form, so
 * this also holds the two forms equal.
 */
class GeneratedStatementsTest {
  private static final int ROUNDS = 4;
  private static final int STATEMENTS_PER_SETTING = 8;
  private static final String WITH_ROWS = "statement that returns rows";
  private static final Pattern VIEW =
      Pattern.compile("\\b(some_people|buyers|ruled|over_ruled|cards_view)\\b");

  /** Kinds of statement, by a name that they hold. */
  private static final Map<String, Pattern> KINDS =
      Map.of(
          "generated column", Pattern.compile("\\bg_"),
          "view with a rule", Pattern.compile("\\b(over_)?ruled\\b"),
          "view under its table's rule", Pattern.compile("\\bcards_view\\b"),
          "table with dx_where", Pattern.compile("\\baccounts\\b"));

  /** Ways to do without a stage, by what EXPLAIN says of them. */
  private static final List<String> WITHOUT_STAGE =
      List.of(
          "late steps run on the result's rows, because",
          "late steps run on the result's rows and may drop some",
          "late steps run on the result's rows and may leave its columns NULL",
          "one-to-one steps");

  private final Coverage coverage = new Coverage();

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void everyRouteAnswersAsTheCopyDoes(Engine engine) throws Exception {
    engine.skipIfAmong(Engine.MARIADB_CONNECTOR_J);
    List<Statements.Template> templates = Statements.Template.of(engine);
    long[] seeds = Dice.seeds(engine == Engine.POSTGRES ? ROUNDS : 1);
    List<String> faults = new ArrayList<>();
    for (long seed : seeds) {
      try (Database source = engine.create();
          Database copy = engine.create();
          World world = new World(seed, source, copy)) {
        try {
          for (Table table : world.relations().subList(0, World.PROTECTED)) {
            readEachColumn(world.trial(), table);
          }
          runBetweenSettings(world, templates);
          runOnPseudonyms(world);
          runUnderRowLimit(world, templates);
          // Once pgjdbc has prepared a statement, it would print a float's 1 as 1.0.
          String options = engine == Engine.POSTGRES ? "&binaryTransfer=false" : "";
          new ChangeRunner(world, world.connect(options), templates, coverage)
              .run(Change.of(engine), seed);
        } finally {
          if (!world.faults().isEmpty()) {
            faults.add("\nseed " + seed + " on " + world);
            faults.addAll(world.faults());
          }
        }
      } catch (SQLException e) {
        faults.add("\nseed " + seed + " on " + engine + " stopped: " + e);
      }
    }
    assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
    if (seeds.length >= ROUNDS) {
      assertThat(coverage.missing()).as("kinds that were never answered").isEmpty();
      assertThat(coverage.count(WITH_ROWS)).isGreaterThan(seeds.length * templates.size() / 2);
    }
  }

  private void runBetweenSettings(World world, List<Statements.Template> templates)
      throws IOException, SQLException {
    Settings settings = new Settings(world.engine());
    if (world.engine() == Engine.POSTGRES) {
      // A disabled plan node costs so much that each statement would be compiled.
      world.trial().set("set jit = off");
    }
    boolean changed = false;
    for (Statements.Template template : world.dice().shuffled(templates)) {
      if (world.dice().oneIn(STATEMENTS_PER_SETTING)) {
        world.trial().set(settings.next(world.dice()));
        changed = true;
      }
      boolean answered = run(world, world.trial(), template);
      coverage.expect(WITH_ROWS, answered);
      coverage.expect("statement after SET", answered && changed);
    }
  }

  /** These run under the settings that have piled up. */
  private void runOnPseudonyms(World world) throws IOException {
    for (Statements.Template template : Statements.Template.of(world.engine(), "pseudonyms.txt")) {
      Query query =
          Statements.generate(
              world.engine(), world.dice(), world.pseudonymTables(), List.of(), template);
      String plan =
          world.trial().requireAnswer(query).isAnsweredWithRows() ? world.trial().plan(query) : "";
      WITHOUT_STAGE.forEach(way -> coverage.expect(way, plan.contains(way)));
    }
  }

  /** The driver refuses to SET this limit, but a URL or the server's default may bring it. */
  private void runUnderRowLimit(World world, List<Statements.Template> templates)
      throws SQLException {
    if (world.engine().isMySqlFamily()) {
      Trial trial =
          world.connect("&sessionVariables=sql_select_limit=" + (1 + world.dice().below(9)));
      for (Statements.Template template : templates) {
        if (template.hasFixedFirstRows()) {
          coverage.expect("statement under sql_select_limit", run(world, trial, template));
        }
      }
    }
  }

  /** Returns whether the driver answered, and with rows. */
  private boolean run(World world, Trial trial, Statements.Template template) {
    Query query =
        Statements.generate(world.engine(), world.dice(), world.relations(), List.of(), template);
    boolean mayRefuse = !world.showsDefinitions() && VIEW.matcher(query.sql()).find();
    boolean answered =
        (mayRefuse ? trial.allowRefusal(query) : trial.requireAnswer(query)).isAnsweredWithRows();
    KINDS.forEach(
        (kind, name) -> coverage.expect(kind, answered && name.matcher(query.sql()).find()));
    if (template.hasRisk()) {
      Answer raw = Answer.of(world.owner().source(), query);
      coverage.expect("statement that fails on raw rows", answered && raw.error() != null);
    }
    return answered;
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
