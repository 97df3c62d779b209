package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static io.dxtransform.rules.Bench.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.chain.Chain;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.JsonTreeReader;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.table.Table;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RulesFileTest {
  private static final String MASK = step("dx_replace", "`column`: `phone`, `paras`: [3, 4, `密`]");

  @TempDir Path folder;

  private SQLException failure(String json) {
    return catchThrowableOfType(
        SQLException.class, () -> new Bench(folder, CUSTOMERS, json.replace('`', '"')));
  }

  static Stream<String> untidyFiles() {
    String clean = steps(MASK);
    return Stream.of(
        "\uFEFF" + clean,
        clean.replace(" ", "\r\n\t"),
        clean.replace("]", ",]").replace("}", ",}"),
        "// 手机号\n" + clean + "// end",
        "/* a */ /** b **/" + clean.replaceAll("([{}\\[\\]:,])", " /* \"c\" */ $1 // d\r\n"),
        clean.replaceAll("([{}\\[\\]:,])", "/**/$1/*x*/"),
        clean.replace("[3, 4,", "[\"3\", \" 4\","),
        clean.replace("[3, 4,", "[3.0, 4e0,"),
        clean.replace(",", " "),
        clean.replace('"', '\'').replace("[3,", "[03,"),
        clean.replace("phone", "PHONE").replace("customers", "Public.CUSTOMERS"),
        clean.replace("\"column\"", "\"field\"").replace("密", "\\u5bc6"));
  }

  @ParameterizedTest
  @MethodSource("untidyFiles")
  void anUntidyFileGivesTheCleanFilesResult(String json) throws Exception {
    try (Bench bench = new Bench(folder, CUSTOMERS, json)) {
      assertThat(bench.row(customer())).containsEntry("phone", "138密5678");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          dx_replac | `column`: `phone` | nearest valid name is "dx_replace"
          dx_replace | `colum`: `phone` | nearest valid name is "column"
          dx_hide | `column`: `phne` | nearest valid name is "phone"
          dx_hide | `columnIndex`: 7 | indexes run from 0 to 6
          dx_hide | `column`: `phone`, `columnIndex`: 2 | not both
          dx_hide | `column`: `phone`, `column`: `name` | duplicate key "column"
          dx_hide | ~~ | needs a "column"
          dx_substr | `column`: `phone`, `paras`: [1] | must be [start, length]
          dx_substr | `column`: `phone`, `paras`: [-1, 2] | -1 is not a whole number
          dx_substr | `column`: `phone`, `paras`: [`x`, 2] | "x" is not a number
          dx_substr | `column`: `phone`, `paras`: [1e999999, 2] | line 1
          dx_pad | `column`: `phone`, `paras`: [`l`, 9, ``] | must not be empty
          dx_digest | `column`: `phone`, `paras`: [`md4`, `toLowerCase`] | valid name is "md5"
          dx_filter | `column`: `phone`, `paras`: [`like`, `(`] | bad regular expression
          dx_filter | `column`: `phone`, `paras`: [`like`, `a\\.b`] | written twice
          dx_filter | `column`: `id`, `paras`: [`>`, `ten`] | "ten" is not a number
          dx_filter | `column`: `born`, `paras`: [`>`, `1/2/2024`] | write 2024-01-31
          dx_filter | `column`: `id`, `paras`: [`>`, 1], `onError`: `null` | cannot drop rows
          dx_regex | `column`: `phone`, `paras`: [`(a)`, `$2`] | bad replacement
          dx_mask | `column`: `phone`, `preset`: `phone`, `keepLast`: 2 | not both
          dx_const | `column`: `id`, `paras`: [`***`] | "type": "varchar"
          dx_bucket | `column`: `name`, `paras`: [10] | needs a number
          dx_bucket | `column`: `id`, `paras`: [0.5] | more decimal places
          dx_date_trunc | `column`: `name`, `paras`: [`day`] | needs a date
          dx_const | `column`: `name`, `paras`: [`${usr}`] | nearest valid name is "user"
          dx_const | `column`: `name`, `paras`: [`${env.PATHH}`] | valid name is "env.PATH"
          dx_const | `column`: `name`, `paras`: [`${user`] | never closed
          """)
  void aBadStepFailsTheConnectWithItsCause(String name, String parameter, String cause) {
    SQLException failure = failure(steps(step(name, parameter)));
    assertThat(failure.getSQLState()).isEqualTo("08001");
    assertThat(failure.getMessage()).contains("rules.json, line 1", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~ | the file ends
          [] | must be an object
          {} | "tables" is missing
          {`Tables`: {}} | nearest valid name is "tables"
          {`tables`: {} | the file ends
          {`tables`: {}}} | text follows the end
          {`tables`: {`t`: {}}} | "transformer" is missing
          {“tables”: {}} | U+201C
          {`tables`: {}, `errorLimit`: {`percentage`: 2}} | 2% is 0.02
          {`tables`: {}, `column`: {`timeZone`: `Asia/Shangai`}} | "Asia/Shanghai"
          {`tables`: {}, `column`: {`dateFormat`: `yyyy-qq`}} | bad date format
          {`tables`: {}, `allowWrites`: `yes`} | not one of [true, false]
          """)
  void aBadFileFailsTheConnectWithItsCause(String json, String cause) {
    assertThat(failure(json).getMessage()).contains("rules.json", cause);
  }

  @Property(tries = 500, seed = "1")
  void aDamagedFileConnectsOrFailsCleanlyWithoutThePassword(@ForAll("damaged") String json) {
    try {
      JsonTreeReader.parse("rules.json", json);
    } catch (ConfigException e) {
      assertThat(e.getMessage()).startsWith("rules.json, line ").doesNotContain("hunter2");
    }
  }

  @Provide
  Arbitrary<String> damaged() {
    String clean = with("`sources`: {`a`: {`url`: `u`, `password`: `hunter2`}}, /* c */", MASK);
    return Combinators.combine(
            Arbitraries.integers().between(0, clean.length() - 1),
            Arbitraries.of("", "\"", "\\", "/", "/*", "{", "]", ",", "-", "t", "n", "\0", "\u001a"),
            Arbitraries.of(0, 1, clean.length()))
        .as(
            (at, text, cut) ->
                clean.substring(0, at)
                    + text
                    + clean.substring(Math.min(clean.length(), at + cut)));
  }

  @ParameterizedTest
  @CsvSource({
    "phone, id, false",
    "phone, name, false",
    "a, b, false",
    "dx_foo, dx_pad, false",
    "phne, phone, true",
    "mien, mine, true",
    "phone, home_phone, true"
  })
  void onlyANearNameIsSuggested(String typed, String valid, boolean near) {
    assertThat(Suggestions.suggest(typed, List.of(valid)).contains(valid)).isEqualTo(near);
  }

  @Test
  void anErrorGivesTheLineAndThePath() {
    assertThat(failure(steps(MASK, MASK, step("dx_hide", "`column`: `x`"))).getMessage())
        .contains("line 3, at tables.customers.transformer[2].parameter.column");
  }

  @Test
  void aFileInAnotherEncodingIsRefusedByName() throws Exception {
    for (String encoding : List.of("GBK", "UTF-16")) {
      Path file = Files.write(folder.resolve("r.json"), steps(MASK).getBytes(encoding));
      assertThatThrownBy(() -> RulesFile.open(file.toString(), getClass().getClassLoader()))
          .hasMessageContaining("is not UTF-8");
    }
  }

  @Test
  void aFilePastALimitIsRefused() {
    assertThat(failure("[" + "1,".repeat(600_000) + "1]").getSQLState()).isEqualTo("54000");
    assertThat(failure("[".repeat(100_000)).getSQLState()).isEqualTo("54000");
    assertThat(failure(" ".repeat(16 << 20) + "{}").getSQLState()).isEqualTo("54000");
  }

  @Test
  void aPasswordThatLooksLikeAnExpressionIsNotShown() {
    String json = with("`sources`: {`a`: {`url`: `u`, `password`: `x${hunter2}`}},");
    assertThatThrownBy(() -> Bench.open(folder, json).sources(Map.of(), null))
        .hasMessageContaining("sources.a.password")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aFileIsParsedOnceUntilItChanges() throws Exception {
    RulesFile first = Bench.open(folder, steps(MASK));
    assertThat(Bench.open(folder, steps(MASK))).isSameAs(first);
    assertThat(Bench.open(folder, steps(MASK.replace('3', '2')))).isNotSameAs(first);
  }

  @Test
  void rulesAndTheirScriptsLoadFromAJar() throws Exception {
    Path jar = folder.resolve("rules.jar");
    try (var files = java.nio.file.FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
      String script = step("dx_aviator", "`column`: `name`, `codeFile`: `name.av`");
      Files.createDirectory(files.getPath("conf"));
      Files.writeString(files.getPath("conf/r.json"), steps(script));
      Files.writeString(files.getPath("conf/name.av"), "'x'");
    }
    try (URLClassLoader host = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      assertThat(RulesFile.open("classpath:/conf/r.json", host).resolve(Map.of(), "").tables())
          .hasSize(1);
      assertThatThrownBy(() -> RulesFile.open("classpath:none.json", host))
          .hasMessageContaining("not on the class path");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "orders, true",
    "SALES.Orders, true",
    "crm.orders, true",
    "*.ord*s, true",
    "*, true",
    "hr.orders, false",
    "order, false",
    "s*, false",
    "orders*s, false"
  })
  void aKeyMatchesByNameSchemaOrWildcard(String key, boolean matches) {
    assertThat(new NamePattern(key).matches(List.of("sales", "crm"), "orders")).isEqualTo(matches);
  }

  @Test
  void aKeyThatMatchesNothingNamesTheNearestTable() throws Exception {
    TableRule entry = Bench.open(folder, steps()).resolve(Map.of(), "").tables().get(0);
    assertThat(entry.matchesNone(List.of("public.orders", "public.customer")).getMessage())
        .contains("matches no table", "\"customer\"", "optional");
  }

  @Test
  void indexesCountInTheAncestorAndCarryOverByName() throws Exception {
    Rules rules =
        Bench.open(folder, steps(step("dx_hide", "`columnIndex`: 1"))).resolve(Map.of(), "");
    Table parent = Bench.table("customers", "id bigint, phone varchar");
    Table child = Bench.table("child", "phone varchar, note varchar, id bigint");
    Chain chain = rules.bind(child, Map.of(rules.tables().get(0), parent));
    assertThat(List.of(chain.hides(0), chain.hides(1))).containsExactly(true, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          `columnIndex`: 1 | extra date, id bigint, phone varchar, note varchar | true
          `columnIndex`: 1 | phone varchar, note varchar | true
          `columnIndex`: 1 | id bigint, note varchar | true
          `columnIndex`: 1 | id bigint, mobile varchar, note varchar, extra date | false
          `column`: `phone` | extra date, id bigint, phone varchar | false
          """)
  void aChangedTableIsRefusedWhenAnIndexFindsAnotherColumn(
      String column, String columns, boolean refused) throws Exception {
    String json = steps(step("dx_mask", column));
    try (Bench bench = new Bench(folder, "id bigint, phone varchar, note varchar", json)) {
      Table changed = Bench.table("customers", columns);
      Map<TableRule, Table> entries = Map.of(bench.rules.tables().get(0), changed);
      if (refused) {
        assertThatThrownBy(() -> bench.rules.rebind(bench.chain, changed, entries))
            .hasMessageContaining("columns have moved");
      } else {
        assertThat(bench.rules.rebind(bench.chain, changed, entries).steps())
            .containsAnyOf("dx_mask(mobile)", "dx_mask(phone)");
      }
    }
  }

  @Test
  void indexesCountInTheEntrysColumns() throws Exception {
    String json =
        steps(step("dx_hide", "`columnIndex`: 0"))
            .replace("\"transformer", "\"columns\": [\"email\", \"id\"], \"transformer");
    try (Bench bench = new Bench(folder, CUSTOMERS, json)) {
      assertThat(bench.changed()).containsExactly("email");
    }
  }
}
