package io.dxtransform.itests.conformance;

import static io.dxtransform.itests.conformance.Chains.builtIn;
import static io.dxtransform.itests.conformance.Chains.json;
import static io.dxtransform.itests.conformance.Chains.paras;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where a regular or Aviator expression runs in SQL, it gives what it gives in the JVM. */
class PlainFormsTest {
  private static final int STEPS = Integer.getInteger("conformance.steps", 40);
  private static final String[] PIECES = {
    "a", "a", "a", "A", "b", "@", "@", "1", "1", "23", " ", "_", "%", "!", ".org", "\\", "\n",
    "\r\n", "\r", "\u0085", "\u2028", "\u00a0", "张", "é", "É", "٣", "😀", "it's", "null"
  };

  /** What must run in SQL on every database, so that the test cannot pass by declining. */
  private static final List<String> EVERYWHERE =
      List.of(
          builtIn("dx_filter", "t", paras("like", "a.*|.*\\.org")),
          Chains.step("dx_aviator", "\"dropIf\": " + json("t == 'a' || n < 12 && u != vars.user")),
          builtIn(
              "dx_aviator",
              "t",
              "\"code\": " + json("t == nil ? nil : n + '@' + s.substringAfter(t, '@')")),
          builtIn("dx_aviator", "t", "\"code\": " + json("nil")));

  private static final String EXCEPT_MYSQL = builtIn("dx_regex", "t", paras("\\d{2}$", "##"));

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theSqlFormsGiveTheJvmsRows(Engine engine) throws SQLException {
    Dice dice = new Dice(Dice.seeds(1)[0] * 100 + engine.ordinal());
    Map<String, List<String>> chains = new LinkedHashMap<>();
    List<String> required = new ArrayList<>(EVERYWHERE);
    if (engine != Engine.MYSQL) {
      required.add(EXCEPT_MYSQL);
    }
    for (int i = 0; i < STEPS; i++) {
      chains.put("t" + i, List.of(i < required.size() ? required.get(i) : step(dice)));
    }
    try (Database db = engine.create()) {
      fill(db, dice, chains.keySet());
      Path rules = Project.write("rules.json", Chains.rules(db, chains));
      SoftAssertions all = new SoftAssertions();
      List<String> inSql = new ArrayList<>();
      try (Connection pushing = db.masked(rules);
          Connection inJvm = db.masked(rules, "pushdown=false")) {
        for (Map.Entry<String, List<String>> chain : chains.entrySet()) {
          String sql =
              "select id, max(coalesce(t, '<null>')) from "
                  + chain.getKey()
                  + " group by id order by id";
          if (!Rows.of(pushing, "explain " + sql).toString().contains("in the JVM")) {
            inSql.addAll(chain.getValue());
            all.assertThat(Rows.of(pushing, sql))
                .as("%s", chain.getValue())
                .containsExactlyElementsOf(Rows.of(inJvm, sql));
          }
        }
      }
      all.assertAll();
      assertThat(inSql).containsAll(required).hasSizeGreaterThan(STEPS / 3);
    }
  }

  private static String step(Dice dice) {
    PlainForms forms = new PlainForms(dice, "t", "u", "n");
    return switch (dice.below(6)) {
      case 0, 1 -> builtIn("dx_regex", "t", PlainForms.replacing(dice));
      case 2, 3 ->
          builtIn("dx_filter", "t", paras(dice.pick("like", "not like"), PlainForms.regex(dice)));
      case 4 -> builtIn("dx_aviator", "t", "\"code\": " + json(forms.text(2)));
      default -> Chains.step("dx_aviator", "\"dropIf\": " + json(forms.condition(2)));
    };
  }

  private static void fill(Database db, Dice dice, Set<String> tables) throws SQLException {
    db.execute("create table samples (id int, t varchar(40), u varchar(40), n int)");
    try (Connection connection = db.connect();
        PreparedStatement insert =
            connection.prepareStatement("insert into samples values (?, ?, ?, ?)")) {
      for (int id = 0; id < 150; id++) {
        String text = text(dice);
        insert.setInt(1, id);
        insert.setString(2, text);
        insert.setString(3, dice.oneIn(4) ? text : text(dice));
        insert.setObject(4, dice.pick(Arrays.asList(null, -7, 0, 12, 99)), Types.INTEGER);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    db.execute(
        tables.stream()
            .map(table -> "create table " + table + " as select * from samples")
            .toArray(String[]::new));
  }

  private static String text(Dice dice) {
    return dice.oneIn(12)
        ? null
        : Stream.generate(() -> dice.pick(PIECES))
            .limit(dice.below(6))
            .collect(Collectors.joining());
  }
}
