package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.rules.expression.DateFunctions;
import io.dxtransform.step.builtin.BuiltInSteps;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the manual's examples from the pages themselves. */
class ManualTest {
  private static final Map<String, String> VARS = Map.of("lastTime", "2000-01-01");

  @TempDir static Path folder;

  @BeforeAll
  static void buildThePlugins() throws IOException {
    Jars.buildExample(folder);
    for (MatchResult block : Manual.blocks("java")) {
      String place = block.group(1).lines().findFirst().orElseThrow().substring("// ".length());
      Jars.buildForDatax(folder.resolve(place), block.group(1));
    }
  }

  static Stream<Arguments> stepExamples() throws IOException {
    return Manual.blocks("json").stream()
        .filter(Manual::isSteps)
        .map(block -> Arguments.of(block.group(1), block.group(2).lines().skip(2).toList()));
  }

  @ParameterizedTest
  @MethodSource("stepExamples")
  void aStepDoesWhatItsTableSays(String steps, List<String> table) throws Exception {
    assertThat(table).isNotEmpty();
    try (Bench bench = new Bench(folder, CUSTOMERS, steps(steps), VARS)) {
      for (String line : table) {
        String[] cells = line.split(" ?\\| ?");
        String column = value(cells[1]);
        long dirty = bench.accounting.rowsDirty();
        Map<String, String> row =
            bench.row(cells[2].isEmpty() ? customer() : customer(column, value(cells[2])));
        String outcome = bench.accounting.rowsDirty() > dirty ? "dirty" : "filtered";
        assertThat(row == null ? outcome : row.getOrDefault(column, "absent"))
            .as(line)
            .isEqualTo(value(cells[3]));
      }
    }
  }

  static Stream<Arguments> loginExamples() throws IOException {
    return Manual.blocks("json").stream()
        .filter(block -> block.group(2).startsWith("| Login "))
        .map(block -> Arguments.of(block.group(1), block.group(2).lines().toList()));
  }

  @ParameterizedTest
  @MethodSource("loginExamples")
  void eachLoginGetsWhatItsLineSays(String json, List<String> table) throws Exception {
    String[] columns = table.get(0).split(" ?\\| ?");
    for (String line : table.subList(2, table.size())) {
      String[] cells = line.split(" ?\\| ?");
      Rules rules = Bench.open(folder, json).resolve(Map.of(), value(cells[1]));
      try (Bench bench = new Bench(folder, Bench.table("customers", CUSTOMERS), rules)) {
        Map<String, String> row = bench.row(customer());
        for (int i = 2; i < cells.length; i++) {
          assertThat(row == null ? "filtered" : row.get(value(columns[i])))
              .as(line)
              .isEqualTo(value(cells[i]));
        }
      }
    }
  }

  private static String value(String cell) {
    return cell.equals("NULL") ? null : cell.replace("`", "");
  }

  static Stream<Arguments> functionExamples() throws IOException {
    return Pattern.compile("(?m)^\\| `(?:s|util)\\..*?` \\| `(.*)` \\| `(.*)` \\|$")
        .matcher(Manual.text())
        .results()
        .map(row -> Arguments.of(row.group(1), row.group(2)));
  }

  @ParameterizedTest
  @MethodSource("functionExamples")
  void aFunctionGivesItsResultInAnExpressionAndInAStep(String code, String result)
      throws Exception {
    String rules =
        steps(
            step("dx_const", "`column`: `name`, `paras`: [`${" + code + "}`]"),
            step("dx_aviator", "`column`: `email`, `code`: `" + code + "`"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      assertThat(bench.row(customer()))
          .containsEntry("name", result)
          .containsEntry("email", result);
    }
  }

  /** The sample files and the manual's examples of version 0.1.0. They are never edited. */
  static Stream<Path> earlierRules() throws IOException {
    return Files.list(Path.of("src/test/resources/rules-0.1.0")).sorted();
  }

  @ParameterizedTest
  @MethodSource("earlierRules")
  void rulesWrittenForAnEarlierVersionStillLoad(Path file) throws Exception {
    String rules = Files.readString(file).replace("crm.", "public.");
    try (Bench bench = new Bench(folder, CUSTOMERS, rules, VARS)) {
      assertThat(bench.rules.tables().isEmpty()).isEqualTo(!rules.contains("transformer"));
      bench.row(customer());
      assertThat(bench.accounting.rowsDirty()).isZero();
    }
  }

  @Test
  void everyStepAndFunctionHasAnExample() throws IOException {
    String manual = Manual.text();
    for (String name : BuiltInSteps.NAMES) {
      assertThat(manual).contains("## " + name + "\n", "{\"name\": \"" + name + "\"");
    }
    for (Method method : DateFunctions.class.getMethods()) {
      if (Modifier.isStatic(method.getModifiers())) {
        assertThat(manual).contains("\n| `util." + method.getName() + "(");
      }
    }
  }

  @Test
  void theWholeFilesMaskThePhoneOrHideTheEmail() throws Exception {
    List<String> files = new ArrayList<>();
    Manual.blocks("json").stream()
        .filter(b -> !Manual.isSteps(b) && !b.group(2).startsWith("| Login "))
        .forEach(b -> files.add(b.group(1)));
    files.add(Files.readString(Jars.EXAMPLE.resolve("rules.json")));
    List<String> phones = new ArrayList<>();
    for (String file : files) {
      try (Bench bench = new Bench(folder, CUSTOMERS, file.replace("crm.", "public."))) {
        Map<String, String> row = bench.row(customer());
        phones.add(row.containsKey("email") ? row.get("phone") : "no email");
      }
    }
    assertThat(phones).containsExactly("138****5678", "no email", "138****5678", "*******5678");
  }
}
