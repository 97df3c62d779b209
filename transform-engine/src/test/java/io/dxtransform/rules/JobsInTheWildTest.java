package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that DataX runs loads, unless it looks as if a slip had switched protection off. */
class JobsInTheWildTest {
  private static final String CUT = step("dx_substr", "`columnIndex`: 1, `paras`: [`0`, `3`]");
  private static final String JOB =
      """
      {/*root*/ `job`: {/*job*/ `setting`: {/*setting*/ `errorLimit`: {/*limit*/}},
        `content`: [{/*content*/ `transformer`: [%s],
          `reader`: {/*reader*/ `parameter`: {/*parameter*/ `username`: `bi`, `column`: [`id`, `name`],
            `connection`: [{/*connection*/ `table`: [`customers`], `jdbcUrl`: [`jdbc:h2:a`]}]}}}]}}
      """;

  @TempDir Path folder;

  private static String job(String... steps) {
    return JOB.formatted(String.join(",", steps)).replace('`', '"');
  }

  /** The job that cuts the name, with one more member in one of its objects. */
  private static String with(String place, String member) {
    String step = CUT.replace("{`name`", "{/*step*/ `name`").replace("{`col", "{/*args*/ `col");
    return job(step).replace("/*" + place + "*/", member.replace('`', '"') + ",");
  }

  private static String groovy(String code, String more) {
    return step("dx_groovy", "`code`: `" + code + "; return record`" + more);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          root | `comment`: `${x}`
          root | `common`: null
          root | `common`: {`column`: {`locale`: `zh`}}
          job | `comment`: `x`, `name`: `x`, `id`: 1
          setting | `keyVersion`: `v1`, `speed`: {`channel`: 1, `batchSize`: 9}
          setting | `speed`: 1048576
          limit | `record`: null, `note`: 1
          content | `description`: `x`, `writer`: {}
          parameter | `where`: null, `splitPk`: `id`, `when`: 1
          step | `description`: `x`, `note`: `x`
          args | `context`: {}, `column`: `who`, `columnName`: `who`
          """)
  void whatDataxIgnoresIsIgnored(String place, String member) throws Exception {
    try (Bench bench = new Bench(folder, CUSTOMERS, with(place, member))) {
      assertThat(bench.row(customer())).containsEntry("name", "Ann");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          root | `tables`: {} | not both
          job | `settings`: {} | "setting"
          job | `transformer`: [] | belongs beside
          reader | `transformer`: [] | belongs beside
          parameter | `transformer`: [] | belongs beside
          content | `Transformer`: [] | "transformer"
          limit | `percent`: 0.1 | "percentage"
          parameter | `whree`: `id > 0` | "where"
          connection | `tables`: [`orders`] | "table"
          step | `onErorr`: `fail` | "onError"
          """)
  void aNearMissOfAKeyThatMattersFails(String place, String member, String hint) {
    assertThatThrownBy(() -> new Bench(folder, CUSTOMERS, with(place, member)))
        .hasMessageContaining(hint);
  }

  @Test
  void aWhereMayEndInASemicolon() throws Exception {
    try (Bench bench = new Bench(folder, CUSTOMERS, with("parameter", "`where`: `id > 0； `"))) {
      assertThat(bench.chain.conditions().get(0).parts()).containsExactly("id > 0");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "[]", "[``]", "[` `, null, `import java.text.*;`, ``]"})
  void blankImportsAreNone(String imports) throws Exception {
    String more = ", `columnIndex`: 9, `paras`: [], `extraPackage`: " + imports;
    String job = job(groovy("record.setColumn(1, new StringColumn('q'))", more));
    try (Bench bench = new Bench(folder, CUSTOMERS, job)) {
      assertThat(bench.row(customer())).containsEntry("name", "q");
    }
  }

  @Test
  void anUndeclaredColumnIsTextNamedAfterItsIndex() throws Exception {
    String code =
        "if (record.getColumn(0).asLong() > 9) record.addColumn(new StringColumn('big'))"
            + " else record.addColumn(new StringColumn('small'));"
            + " try { record.addColumn(new LongColumn(123)) } catch (e) { record.addColumn(null) }";
    String job = job(groovy(code, ""), step("dx_substr", "`columnIndex`: 3, `paras`: [0, 2]"));
    try (Bench bench = new Bench(folder, CUSTOMERS, job)) {
      assertThat(bench.changed()).containsExactly("column_2", "column_3");
      assertThat(bench.row(customer()))
          .containsEntry("column_2", "small")
          .containsEntry("column_3", "12");
    }
  }

  @Test
  void anEncryptedPasswordFailsOnlyWhereItIsNeeded() throws Exception {
    RulesFile file = Bench.open(folder, with("parameter", "`*password`: `c2VjcmV0`"));
    SourceRule source = file.sources(Map.of(), null).get(0);
    assertThat(file.resolve(Map.of(), "bi").tables()).hasSize(1);
    assertThatThrownBy(source::password)
        .hasMessageContainingAll("parameter.*password", "encrypted")
        .hasMessageNotContaining("c2VjcmV0");
  }

  private static void buildLibrary(Path jar, String name, String word) throws Exception {
    String source =
        "package org.acme; public class %s { public static String word() { return \"%s\"; } }";
    Jars.build(jar, source.formatted(name, word), Map.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dx_groovy | import org.acme.*; record.setColumn(1, new StringColumn(Lib.word() + Host.word()))
          dx_javascript | record.setColumn(1, new StringColumn(org.acme.Lib.word() + org.acme.Host.word()))
          """)
  void aScriptImportsFromLibAndFromTheHost(String language, String code) throws Exception {
    buildLibrary(folder.resolve("host/host.jar"), "Host", "!");
    String job = job(step(language, "`code`: `" + code + "; return record`"));
    Path file = Files.writeString(folder.resolve("rules.json"), job);
    try (URLClassLoader host =
        new URLClassLoader(new URL[] {folder.resolve("host/host.jar").toUri().toURL()})) {
      RulesFile.open(file.toString(), host);
      for (String word : List.of("first", "a later version")) {
        buildLibrary(folder.resolve("lib/lib.jar"), "Lib", word);
        try (Bench bench = new Bench(folder, CUSTOMERS, job)) {
          assertThat(bench.row(customer())).containsEntry("name", word + "!");
        }
      }
    }
  }
}
