package io.dxtransform.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FpeTest extends StepLaws {
  private static final String KEY = "`key`: `k`";

  private static String form(String text) {
    return text.replaceAll("[0-9]", "0")
        .replaceAll("[a-z]", "a")
        .replaceAll("[A-Z]", "A")
        .replaceAll("[^\\x00-\\x7f]", "*");
  }

  @Test
  void textKeepsItsFormAndCaseChangesNothingElse() throws Exception {
    Random random = new Random(1);
    int[] alphabet = "0123456789azAZmM-@. `{[/:é中😀".codePoints().toArray();
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(80), 0, alphabet.length)
                        .mapToObj(i -> Character.toString(alphabet[i]))
                        .collect(Collectors.joining("", "abc123", "")))
            .limit(1000)
            .toList();
    List<String> results = outcomes("varchar", "dx_fpe", KEY, texts);
    assertThat(results.stream().map(FpeTest::form).toList())
        .isEqualTo(texts.stream().map(FpeTest::form).toList());
    assertThat(
            outcomes(
                "citext",
                "dx_fpe",
                KEY,
                texts.stream().map(t -> t.toUpperCase(Locale.ROOT)).toList()))
        .isEqualTo(results.stream().map(t -> t.toUpperCase(Locale.ROOT)).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "varchar, %06d",
    "varchar, AB-%04d",
    "varchar, a.long.name.of.many.letters%d@example.com",
    "uuid, 00000000-0000-4000-8000-%012d"
  })
  void differentTextsStayDifferent(String type, String format) throws Exception {
    List<String> texts = numbered(format, 3000);
    assertThat(new HashSet<>(outcomes(type, "dx_fpe", KEY, texts))).hasSize(texts.size());
  }

  @ParameterizedTest
  @CsvSource({
    "12345, 0, 0, *****",
    "abcd, 0, 0, ****",
    "13812345678, 3, 4, 138****5678",
    "123-4567, 3, 4, ***-****",
    "1234567, 5, 5, *******",
    "张😀三, 1, 1, 张*三",
    "张三, 1, 1, **",
    "'', 1, 1, ''"
  })
  void whatIsTooShortIsCovered(String text, int first, int last, String covered) throws Exception {
    String parameter = KEY + ", `keepFirst`: " + first + ", `keepLast`: " + last;
    assertThat(outcomes("varchar", "dx_fpe", parameter, text)).containsExactly(covered);
  }

  @Test
  void aHugeTextIsEncryptedWhole() throws Exception {
    String text = "Ab1 ".repeat(5000);
    List<String> results = outcomes("varchar", "dx_fpe", KEY, text + "1", text + "2");
    assertThat(form(results.get(0))).isEqualTo(form(text + "1"));
    assertThat(results.get(0)).doesNotStartWith(results.get(1).substring(0, 12));
  }

  @Test
  void integersAreAPermutationOfTheirRange() throws Exception {
    List<String> all = numbered("%d", 3000);
    List<String> results = outcomes("smallint", "dx_fpe", KEY + ", `max`: 2999", all);
    assertThat(results).isNotEqualTo(all);
    assertThat(new HashSet<>(results)).isEqualTo(new HashSet<>(all));
  }

  @Test
  void anIntegerGivesTheSameInEveryTypeAndAnyOtherNumberIsDirty() throws Exception {
    assertThat(outcomes("bigint", "dx_fpe", KEY, "7", "-1", "2147483648", null))
        .containsExactly("547684423", "dirty", "dirty", null);
    assertThat(outcomes("numeric(12,2)", "dx_fpe", KEY, "7.00", "7.50"))
        .containsExactly("547684423.00", "dirty");
    assertThat(outcomes("double", "dx_fpe", KEY, "7", "NaN")).containsExactly("547684423", "dirty");
  }

  @Test
  void itIsOneToOneOnlyWhereNothingIsCovered() throws Exception {
    for (String type : List.of("bigint", "uuid", "varchar", "numeric")) {
      try (Bench bench = bench(type, "dx_fpe", KEY)) {
        assertThat(bench.chain.treatment(1).isOneToOne())
            .as(type)
            .isEqualTo(type.matches("bigint|uuid"));
        assertThat(bench.field("v")).isEqualTo(bench.table.fields().get(1));
      }
    }
  }

  @Test
  void whatCannotWorkFailsTheConnect() {
    assertThat(refusal("smallint", "dx_fpe", KEY)).contains("holds none above 32767", "\"max\"");
    assertThat(refusal("date", "dx_fpe", KEY))
        .contains("needs text, a number or a uuid, and \"v\" is date");
    assertThat(refusal("jsonb", "dx_fpe", KEY)).contains("inside a dx_json");
    assertThat(refusal("bigint", "dx_fpe", KEY + ", `keepLast`: 4"))
        .contains("keepLast", "needs text");
    assertThat(refusal("bigint", "dx_fpe", "`key`: ``")).contains("must not be empty");
  }
}
