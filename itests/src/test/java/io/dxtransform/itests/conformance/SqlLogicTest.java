package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The queries of sqllogictest's select1 to select5, with a chain on every table. */
class SqlLogicTest {
  /** One query in this many runs. */
  private static final int STRIDE = Integer.getInteger("conformance.stride", 60);

  private static final Pattern CREATE_TABLE = Pattern.compile("(?s)CREATE TABLE (\\w+)\\((.*)\\)");
  private static final Pattern RECORD =
      Pattern.compile("(?ms)^(statement|query) [^\\n]*\\n(.*?)\\n(?:----|$)");

  private int asked;
  private int answered;
  private int withRows;

  @Test
  void noQueryIsWrongAndNearlyAllAreAnswered() throws IOException, SQLException {
    Engine engine = Engine.POSTGRES;
    for (int file = 1; file <= 5; file++) {
      List<String> statements = new ArrayList<>();
      List<String> queries = new ArrayList<>();
      Matcher record =
          RECORD.matcher(Resources.text(SqlLogicTest.class, "/test/select" + file + ".test"));
      while (record.find()) {
        (record.group(1).equals("query") ? queries : statements).add(record.group(2));
      }
      run(engine, statements, queries);
    }
    System.out.printf(
        "sqllogictest on %s: %d queries, %d answered, %d with rows.%n",
        engine, asked, answered, withRows);
    assertThat((double) answered).isGreaterThanOrEqualTo(0.995 * asked);
    assertThat(withRows).isGreaterThan(asked / 2);
  }

  private void run(Engine engine, List<String> statements, List<String> queries)
      throws SQLException {
    List<Table> tables =
        statements.stream()
            .map(CREATE_TABLE::matcher)
            .filter(Matcher::matches)
            .map(SqlLogicTest::table)
            .toList();
    try (Database source = engine.create();
        Database copy = engine.create()) {
      source.execute(statements.toArray(String[]::new));
      String rules =
          Chains.rules(
              source, tables.stream().collect(Collectors.toMap(Table::name, SqlLogicTest::chain)));
      try (Trial trial = new Trial(source, Project.write("rules.json", rules), copy)) {
        for (Table table : tables) {
          Copy.make(table, source, trial.inJvm(), copy);
        }
        copy.execute(
            statements.stream()
                .filter(sql -> sql.startsWith("CREATE INDEX"))
                .toArray(String[]::new));
        if (Trial.THROUGH_GATEWAY) {
          trial.addGateway(source.newUser("all tables in schema public"));
        }
        for (int i = 0; i < queries.size(); i += STRIDE) {
          Trial.Verdict verdict = trial.allowRefusal(new Query(queries.get(i)));
          asked += verdict.isValid() ? 1 : 0;
          answered += verdict.isValid() && verdict.isAnswered() ? 1 : 0;
          withRows += verdict.copy().rows().isEmpty() ? 0 : 1;
        }
        trial.assertNoFaults();
      }
    }
  }

  private static Table table(Matcher definition) {
    List<Column> columns = new ArrayList<>();
    for (String column : definition.group(2).split(",")) {
      String[] words = column.strip().split(" ");
      columns.add(
          new Column(
              words[0], words[1], words[1].equals("INTEGER") ? Family.INTEGER : Family.TEXT));
    }
    return new Table(
        definition.group(1),
        columns,
        definition.group(2).contains("PRIMARY KEY") ? columns.get(0).name() : "");
  }

  /** A filter and a mask, mild enough that joins of many tables still find rows. */
  private static List<String> chain(Table table) {
    Column first = table.columns().get(0);
    Column last = table.columns().get(table.columns().size() - 1);
    if (!table.key().isEmpty()) {
      return List.of(
          Chains.builtIn(
              "dx_filter", first.name(), Chains.paras("=", table.name().hashCode() % 97)),
          Chains.builtIn("dx_replace", last.name(), Chains.paras(0, 5, "*")));
    }
    Column second = table.columns().get(1);
    return List.of(
        Chains.builtIn("dx_filter", first.name(), Chains.paras("<", 110)),
        Chains.builtIn("dx_bucket", second.name(), Chains.paras(2)),
        last.family() == Family.TEXT
            ? Chains.builtIn("dx_mask", last.name(), "\"start\": 1, \"length\": 3")
            : Chains.builtIn("dx_default", last.name(), Chains.paras(150)));
  }
}
