package io.dxtransform.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.generic.GenericDialect;
import io.dxtransform.dialect.mysql.MysqlDialect;
import io.dxtransform.fake.FakeCatalog;
import io.dxtransform.fake.FakeH2Session;
import io.dxtransform.fake.FakeMysqlSession;
import io.dxtransform.fake.FakeSession;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.ParameterKinds;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.planner.context.Describer;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.syntax.Operand;
import io.dxtransform.table.FieldType;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Plans each statement of the files in {@code src/test/resources/plans} on {@link FakeCatalog}, and
 * compares the plan or the refusal with the lines under the statement.
 *
 * <pre>
 * # A comment. A line that starts with ! changes a setting for the rest of the file.
 * !database mysql
 *
 * &gt; select 1
 * route: pass
 * sql: select 1
 * </pre>
 *
 * <p>Any run of white space counts as one space, so long SQL can be laid out.
 */
class PlanFilesTest {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "database", "postgres",
          "rules", "shop.json",
          "zone", "UTC",
          "pushdown", "true",
          "style", "NONE",
          "bound", "");

  @TestFactory
  Stream<DynamicContainer> eachStatementGetsThePlanUnderIt() throws Exception {
    List<DynamicContainer> files = new ArrayList<>();
    try (Stream<Path> paths = Files.list(folder())) {
      for (Path file : paths.filter(path -> path.toString().endsWith(".txt")).sorted().toList()) {
        files.add(DynamicContainer.dynamicContainer(file.getFileName().toString(), cases(file)));
      }
    }
    assertThat(files).isNotEmpty();
    return files.stream();
  }

  private static Path folder() throws URISyntaxException {
    return Path.of(PlanFilesTest.class.getResource("/plans").toURI());
  }

  private static List<DynamicTest> cases(Path file) throws IOException {
    List<DynamicTest> cases = new ArrayList<>();
    Map<String, String> settings = new HashMap<>(DEFAULTS);
    List<String> lines = Files.readAllLines(file);
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      String place = file.getFileName() + ":" + (at + 1) + " " + line;
      if (line.startsWith("!")) {
        String[] words = line.substring(1).split(" ", 2);
        assertThat(settings.put(words[0], words[1])).as(place).isNotNull();
      } else if (line.startsWith("> ")) {
        List<String> under =
            lines.stream().skip(at + 1).takeWhile(text -> !text.isEmpty()).toList();
        Map<String, String> current = Map.copyOf(settings);
        cases.add(
            DynamicTest.dynamicTest(
                place,
                () ->
                    assertThat(answer(line.substring(2), current))
                        .as(place)
                        .isEqualToNormalizingWhitespace(String.join("\n", under))));
        at += under.size();
      } else {
        assertThat(line).as(place).matches("(#.*)?");
      }
    }
    return cases;
  }

  private static String answer(String sql, Map<String, String> settings) throws Exception {
    Dialect dialect = dialect(settings.get("database"), TimeZone.getTimeZone(settings.get("zone")));
    Rules rules =
        RulesFile.open(
                folder().resolve(settings.get("rules")).toString(),
                PlanFilesTest.class.getClassLoader())
            .resolve(Map.of(), "reader");
    Planner planner =
        new Planner(
            new ProtectedCatalog(new FakeCatalog(dialect), dialect, rules, Map.of()),
            new PrintsEverything(),
            Boolean.parseBoolean(settings.get("pushdown")));
    ParameterStyle style = ParameterStyle.valueOf(settings.get("style"));
    try {
      Plan plan = planner.plan(sql, style, new Bound(settings.get("bound")));
      boolean prepared = style == ParameterStyle.QUESTION_MARK;
      return plan == null ? "no plan" : String.join("\n", describe(plan, prepared));
    } catch (SQLException e) {
      return e.getSQLState() + " " + e.getMessage();
    }
  }

  private static Dialect dialect(String database, TimeZone zone) {
    return switch (database) {
      case "postgres" -> FakeSession.dialect(zone);
      case "mysql" -> new MysqlDialect(new FakeMysqlSession(false, zone));
      case "mariadb" -> new MysqlDialect(new FakeMysqlSession(true, zone));
      case "h2" -> FakeH2Session.dialect(zone);
      case "generic" -> new GenericDialect(FakeSession.dialect(zone).settings(), "\"");
      default -> throw new IllegalArgumentException(database);
    };
  }

  /** What EXPLAIN would say, and those of the plan's other facts that are not the usual ones. */
  private static List<String> describe(Plan plan, boolean prepared) throws SQLException {
    List<String> lines =
        new ArrayList<>(plan.query.explain(prepared, (sql, stages) -> print(sql, prepared)));
    if (plan.parameters > 0) {
      lines.add("parameters: " + plan.parameters);
    }
    if (!plan.reads) {
      lines.add("commands: " + plan.commands);
    }
    if (plan.explains) {
      lines.add("the answer is this plan");
    }
    if (plan.mayQuoteRawValues) {
      lines.add("the source's messages are withheld");
    }
    return lines;
  }

  /** The SQL, and the numbers of the user's parameters in the order in which it has them. */
  private static String print(Sql sql, boolean prepared) throws SQLException {
    List<Integer> order = new ArrayList<>();
    Sql.Filler filler =
        new Sql.Filler() {
          @Override
          public String literal(int slot) {
            throw new AssertionError("No literal of these statements varies.");
          }

          @Override
          public void parameter(int number) {
            order.add(number);
          }

          @Override
          public String stage(int slot) {
            return "<stage " + slot + ">";
          }
        };
    return sql.write(filler, prepared).trim() + (order.isEmpty() ? "" : "\nbinds: " + order);
  }

  /** Takes the kinds of the bound values, as in "TEXT NUMBER". */
  private record Bound(String kinds) implements ParameterKinds {
    @Override
    public Operand operand(int number) {
      return Operand.valueOf(kinds.split(" ")[number - 1]);
    }

    @Override
    public Set<String> typeNames() {
      return Set.of();
    }
  }

  private record PrintsEverything() implements Describer {
    @Override
    public List<FieldType> columnTypes(QueryPlan query) {
      throw new AssertionError("No view of the shop has a rule of its own.");
    }

    @Override
    public boolean canPrint(FieldType type) {
      return true;
    }
  }
}
