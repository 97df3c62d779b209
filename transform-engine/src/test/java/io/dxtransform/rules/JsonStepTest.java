package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Backticks stand for double quotes. */
class JsonStepTest extends StepLaws {
  private static final String MASK = step("dx_mask", "");

  private static String at(String paths, String steps) {
    return "`path`: [" + paths + "], `transformer`: [" + steps + "]";
  }

  private String outcome(String type, String parameter, String document) throws Exception {
    return outcomes(type, "dx_json", parameter, document.replace('`', '"'))
        .get(0)
        .replace('"', '`');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dx_mask | `keepLast`: 1 | [`a\\n\\``, 1.50, null, {`k`: [`xy`]}, []] | [`**\\``, `***0`, null, {`k`: [`*y`]}, []]",
        "dx_fpe | `key`: `k` | [7, 7.0, `AB-1234`] | [547684423, 547684423, `MX-3456`]",
        "dx_fpe | `key`: `k` | [1.5] | dirty",
        "dx_fake | `key`: `k`, `kind`: `name` | [`Ann Lee`, ``] | [`Abigail Mueller`, ``]",
        "dx_redact | | [13812345678, 1e999999, true, `to a\\u0040b.io`] | [`***********`, 1e999999, true, `to ******`]",
        "dx_bucket | `paras`: [10] | [19.9, 1e2, null] | [10, 100, null]",
        "dx_bucket | `paras`: [10] | [`19`] | dirty",
        "dx_date_trunc | `paras`: [`year`] | [`1990-05-17`, `1990-05-17T08:30:01.5+08:00`] | [`1990-01-01`, `1990-01-01T00:00:00.0+08:00`]",
        "dx_shift | `key`: `k`, `by`: `id`, `range`: 9 | [`1990-05-17 Ann`] | dirty",
        "dx_const | `paras`: [0] | [{`ann`: 1}, 5, `x`] | [`0`, 0, `0`]",
        "dx_const | `paras`: [null] | [{`ann`: 1}, 5, `x`, true] | [null, null, null, null]",
        "dx_hide | | [1, [2], 3] | []",
        "dx_json | `keep`: `$.a` | [`{\\`a\\`:1,\\`b\\`:2}`] | [`{\\`a\\`:1}`]"
      })
  void aNestedStepRunsOnceOnEachValue(String name, String more, String before, String after)
      throws Exception {
    String parameter = at("`$..*`, `$[*]`", step(name, more == null ? "" : more));
    assertThat(outcome("json", parameter, before)).isEqualTo(after);
  }

  @Test
  void aNestedShiftMovesAsOneOnAColumnDoes() throws Exception {
    String shift = "`key`: `k`, `by`: `id`, `range`: 99";
    String day = outcomes("date", "dx_shift", shift, "1990-05-17").get(0);
    String number = outcomes("numeric", "dx_shift", shift, "1.10").get(0);
    assertThat(outcome("json", at("`$`", step("dx_shift", shift)), "[`1990-05-17T01:02Z`, 1.10]"))
        .isEqualTo("[`" + day + "T01:02Z`, " + number + "]");
  }

  @Test
  void everySpellingOfAKeyIsFound() throws Exception {
    assertThat(
            outcome(
                "json",
                at("`$.ssn`", MASK),
                "{ `ssn`:`a`,`n` : 1.10E0, `ss\\u006e`: `bc`, `ssn`: 1 }"))
        .isEqualTo("{ `ssn`:`*`,`n` : 1.10E0, `ss\\u006e`: `**`, `ssn`: `*` }");
  }

  @Test
  void noDocumentIsTooDeepOrTooLong() throws Exception {
    String deep = "{`a`:[".repeat(50_000) + "%s" + "]}".repeat(50_000);
    assertThat(outcome("json", at("`$..a..a`", MASK), deep.formatted("`x`")))
        .isEqualTo(deep.formatted("`*`"));
    assertThat(outcome("json", "`keep`: `$..b`", deep.formatted("1,{`b`:2}")))
        .isEqualTo(deep.formatted("{`b`:2}"));
    String many = "[" + "{`t`: 1, `v`: `%1$s`}, ".repeat(100_000) + "0]";
    assertThat(outcome("json", at("`$[?(@.t == 1)].v`", MASK), many.formatted("x")))
        .isEqualTo(many.formatted("*"));
  }

  @Test
  void inATextColumnTheValueMustBeJsonAndTheResultMustFit() throws Exception {
    assertThat(
            outcomes("varchar(4)", "dx_json", at("`$`", MASK), "12", "123", "", "{", "1 2", null))
        .containsExactly("\"**\"", "dirty", "dirty", "dirty", "dirty", null);
    assertThat(outcomes("varchar", "dx_json", "`keep`: []", "\"x\"", "{\"a\": 1}"))
        .containsExactly("null", "{}");
  }

  @Test
  void onAJsonColumnTextStepsLoseNoRow() throws Exception {
    try (Bench bench = bench("jsonb", "dx_json", at("`$.a`", MASK))) {
      assertThat(bench.program().losesRows()).isFalse();
      assertThat(bench.chain.treatment(1).mayLeaveValue()).isTrue();
    }
  }

  @Test
  void redactReadsTheKeysStringsAndNumbersOfAJsonColumn() throws Exception {
    assertThat(
            outcomes(
                "jsonb",
                "dx_redact",
                "`kinds`: [`email`, `phone`]",
                "{\"a@b.io\": [13812345678, 1.10, \"\\n10.1.2.3 c@d.io\"]}"))
        .containsExactly("{\"******\": [\"***********\", 1.10, \"\\n10.1.2.3 ******\"]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "`path`: `ssn`, `transformer`: [{`name`: `dx_mask`}] | bad JSONPath \"ssn\": expected $ at character 1",
        "`path`: [], `transformer`: [{`name`: `dx_mask`}] | the list has no path",
        "`path`: `$.a` | \"transformer\" is missing",
        "`path`: `$.a`, `transformer`: [] | no step that masks",
        "`path`: `$.a`, `transformer`: [{`name`: `dx_default`, `parameter`: {`paras`: [1]}}] | no step that masks",
        "`path`: `$.a`, `transformer`: [{`name`: `dx_filter`}] | none of the steps that run in JSON",
        "`path`: `$.a`, `transformer`: [{`name`: `dx_mask`, `except`: []}] | unknown key \"except\"",
        "`path`: `$.a`, `transformer`: [{`name`: `dx_mask`, `parameter`: {`column`: `a`}}] | belongs to the dx_json",
        "`path`: `$.a`, `transformer`: [{`name`: `dx_shift`, `parameter`: {`key`: `hush`, `by`: `x`, `range`: 1}}] | unknown column \"x\"",
        "`path`: `$.a`, `keep`: `$.b` | not both",
        "`keep`: `$.a`, `transformer`: [] | not both",
        "`keep`: `$.*` | keeps everything",
        "`onError`: `null` | the step needs"
      })
  void whatCouldLeakInSilenceFailsTheConnect(String parameter, String cause) {
    assertThat(refusal("jsonb", "dx_json", parameter)).contains(cause).doesNotContain("hush");
  }
}
