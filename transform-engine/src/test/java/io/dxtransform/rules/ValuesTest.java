package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static io.dxtransform.rules.Bench.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.exception.DataXException;
import io.dxtransform.table.Kind;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of single values: at the edges of steps, types, zones and expressions. */
class ValuesTest {
  private final TimeZone zone = TimeZone.getDefault();

  @TempDir Path folder;

  @BeforeEach
  void useAZoneWithSummerTime() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(zone);
  }

  private String outcome(String settings, String type, String name, String more, String value)
      throws Exception {
    String rules = with(settings, step(name, "`column`: `v`, " + more));
    try (Bench bench = new Bench(folder, "id bigint, v " + type, rules)) {
      return bench.outcome(value);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          varchar | dx_substr | `paras`: [1, 1] | a😀b | 😀
          varchar | dx_replace | `paras`: [1, 2147483647, `*`] | 😀😀b | 😀*
          varchar | dx_pad | `paras`: [`l`, 3, `😀x😀`] | 😀 | 😀x😀
          varchar | dx_mask | `keepLast`: 1 | 😀😀😀 | **😀
          varchar | dx_mask | `start`: 2, `length`: 9 | abc | ab*
          varchar | dx_mask | `start`: 3, `length`: 1 | abc | ***
          varchar | dx_mask | `before`: `@` | @ab | ***
          varchar | dx_mask | `preset`: `email` | a@b | *@b
          varchar | dx_mask | `preset`: `name` | 张 | *
          varchar | dx_mask | `preset`: `idCard` | 11010519491231002X | 110105********002X
          varchar | dx_digest | `paras`: [`MD5`, `TOUPPERCASE`] | a | 0CC175B9C0F1B6A831C399E269772661
          varchar | dx_regex | `paras`: [`(?<d>[0-9])`, `<$${d}>`] | a1 | a<1>
          varchar | dx_filter | `paras`: [`>`, `Ａ`] | 😀 | filtered
          varchar | dx_filter | `paras`: [`=`, ``] | ~~ | filtered
          bigint | dx_filter | `paras`: [`=`, null] | 1 | 1
          bigint | dx_filter | `paras`: [`!=`, `NULL`] | 1 | filtered
          bigint | dx_filter | `paras`: [`>`, 1.5] | 2 | filtered
          numeric | dx_filter | `paras`: [`=`, `9007199254740993`] | 9007199254740992 | 9007199254740992
          double | dx_filter | `paras`: [`>`, 0] | NaN | NaN
          double | dx_filter | `paras`: [`>`, 0] | Infinity | filtered
          boolean | dx_filter | `paras`: [`=`, `TRUE`] | true | filtered
          date | dx_filter | `paras`: [`<`, 20240131] | 2024-01-30 | filtered
          time | dx_filter | `paras`: [`<`, `09:00`] | 08:59:59 | filtered
          timestamp | dx_filter | `paras`: [`>`, `2024-01-01`] | 2024-01-01 00:00:00.000001 | filtered
          timestamp | dx_filter | `paras`: [`=`, `2024-01-01T00:00:00Z`] | 2024-01-01 01:00:00 | filtered
          timestamp | dx_date_trunc | `paras`: [`hour`] | 1969-12-31 10:59:59.999999 | 1969-12-31 10:00:00
          timestamp | dx_date_trunc | `paras`: [`day`] | 2024-03-31 12:00:00 | 2024-03-31 00:00:00
          date | dx_date_trunc | `paras`: [`month`] | 1500-02-20 | 1500-02-01
          date | dx_date_trunc | `paras`: [`month`] | 0000-00-00 | dirty
          binary(3) | dx_default | `paras`: [`ab`] | | ~ab\0~
          bit(16) | dx_default | `paras`: [`a`] | | ~\0a~
          bit(6) | dx_aviator | `code`: `'a'` | | dirty
          smallint | dx_bucket | `paras`: [10] | -32768 | dirty
          double | dx_bucket | `paras`: [0.1] | 0.35 | 0.3
          smallint | dx_aviator | `code`: `v + 1` | 32767 | dirty
          numeric(4,2) | dx_aviator | `code`: `v + 0.005` | 99.99 | dirty
          numeric(4,2) | dx_aviator | `code`: `v - 0.005` | 99.99 | 99.99
          timestamp | dx_aviator | `code`: `util.dateAdd(v, 1, 'day')` | 2024-03-30 12:00:00.654321 | 2024-03-31 12:00:00.654321
          timestamp | dx_aviator | `code`: `'2024-01-01 10:00:00.1234567'` | | 2024-01-01 10:00:00.123456
          date | dx_aviator | `code`: `util.dateAdd(v, 8000, 'years')` | 2024-01-01 | dirty
          date | dx_aviator | `code`: `-99999999999999` | 2024-01-01 | dirty
          time | dx_aviator | `code`: `'2024-07-01 10:00:00'` | | 10:00:00
          bigint | dx_aviator | `code`: `'1e999999999'` | 1 | dirty
          uuid | dx_aviator | `code`: `s.overlay(v, '****', 0, 4)` | 00000000-0000-0000-0000-000000000000 | dirty
          uuid | dx_aviator | `code`: `s.overlay(v, 'ABCD', 0, 4)` | 00000000-0000-0000-0000-000000000000 | abcd0000-0000-0000-0000-000000000000
          jsonb | dx_aviator | `code`: `v + ''` | {"a": [1.5e3, null, "\\n"], "b": {}} | {"a": [1.5e3, null, "\\n"], "b": {}}
          jsonb | dx_aviator | `code`: `v + ''` | {"a": 1,} | dirty
          jsonb | dx_aviator | `code`: `v + ''` | [1] 2 | dirty
          """)
  void aStepGives(String type, String name, String more, String value, String expected)
      throws Exception {
    assertThat(outcome("", type, name, more, value)).isEqualTo(expected);
  }

  @Test
  void theRulesZoneMovesATimestampsTextButNoDateAndNoOtherRules() throws Exception {
    String west = "`column`: {`timeZone`: `GMT-8`, `datetimeFormat`: `dd HH`},";
    String all = "`paras`: [0, 30]";
    assertThat(outcome(west, "timestamp", "dx_substr", all, "2024-01-02 03:00:00"))
        .isEqualTo("01 18");
    assertThat(outcome(west, "date", "dx_substr", all, "2024-01-02")).isEqualTo("2024-01-02");
    assertThat(outcome(west, "date", "dx_const", "`paras`: [20240102]", null))
        .isEqualTo("2024-01-02");
    assertThat(new DateColumn(Timestamp.valueOf("2024-01-02 03:00:00")).asString())
        .isEqualTo("2024-01-02 03:00:00");
  }

  @Test
  void aScriptsOwnColumnsFollowTheRulesFormatsAndEncoding() throws Exception {
    String column = "`column`: {`extraFormats`: [`d/M/y`], `encoding`: `GBK`},";
    String code =
        "`code`: `def c = new StringColumn('2/1/2024'); record.setColumn(1, new StringColumn("
            + "new DateColumn(c.asDate()).asString() + new StringColumn('密').asBytes().length)); record`";
    assertThat(outcome(column, "varchar", "dx_groovy", code, "")).isEqualTo("2024-01-02 00:00:002");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ${odd} | ${year}"}
          ${odd + '}'} | ${year}"}}
          $${odd} $odd $ | ${odd} $odd $
          ${user} | bi
          ${ 0.1 + 0.2 }${date} | 0.3then
          ${month > 0 && quarter <= 4 && week <= 53 && env.PATH != ''} | true
          """)
  void variablesAreDataAndNoOptionReplacesTheLogin(String template, String expected)
      throws Exception {
    Map<String, String> vars = Map.of("odd", "${year}\"}", "user", "admin", "date", "then");
    String rules = steps(step("dx_const", "`column`: `v`, `paras`: [`" + template + "`]"));
    try (Bench bench = new Bench(folder, "id bigint, v varchar", rules, vars)) {
      assertThat(bench.outcome("")).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LONG, 12, 12 12.0 12 true date -",
    "DOUBLE, -1.90, -1 -1.9 -1.90 - - -",
    "DOUBLE, NaN, - NaN NaN - - -",
    "STRING, 1.9, 1 1.9 1.9 - - bytes",
    "STRING, -Infinity, - -Infinity -Infinity - - bytes",
    "STRING, TRUE, - - TRUE true - bytes",
    "STRING, 10:00:00, - - 10:00:00 - date bytes",
    "STRING, 9223372036854775808, - 9.223372036854776E18 9223372036854775808 - - bytes",
    "BOOL, true, 1 1.0 true true - -",
    "DATE, 1970-01-02, 82800000 - 1970-01-02 - date -",
    "BYTES, 密, - - 密 - - bytes"
  })
  void columnsConvertAsInDatax(Kind kind, String text, String expected) {
    Column column = Bench.cell(kind, text);
    List<Supplier<Object>> conversions =
        List.of(
            column::asLong,
            column::asDouble,
            column::asString,
            column::asBoolean,
            () -> column.asDate() == null ? null : "date",
            () -> column.asBytes() == null ? null : "bytes");
    StringJoiner results = new StringJoiner(" ");
    for (Supplier<Object> conversion : conversions) {
      try {
        results.add(String.valueOf(conversion.get()));
      } catch (DataXException e) {
        results.add("-");
      }
    }
    assertThat(results.toString()).isEqualTo(expected);
  }
}
