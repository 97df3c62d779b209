package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShiftTest extends StepLaws {
  private static final String BY_ID = "`key`: `k`, `by`: `id`, `range`: ";

  @Test
  void allOfAPersonsValuesMoveByOneAmountWithinTheRange() throws Exception {
    Random random = new Random(1);
    Set<Long> amounts = new HashSet<>();
    String rules = steps(step("dx_shift", "`column`: [`d`, `t`, `n`, `m`], " + BY_ID + 3));
    try (Bench bench =
        new Bench(folder, "id bigint, d date, t timestamp, n bigint, m numeric(9,2)", rules)) {
      for (String id : numbered("%d", 500)) {
        LocalDate day = LocalDate.ofEpochDay(random.nextInt(-40_000, 40_000));
        Map<String, String> row =
            bench.row(id, day.toString(), day + " 12:30:00.123456", "0", "0.25");
        long amount = Long.parseLong(row.get("n"));
        amounts.add(amount);
        assertThat(row)
            .containsEntry("d", day.plusDays(amount).toString())
            .containsEntry("t", day.plusDays(amount) + " 12:30:00.123456")
            .containsEntry("m", new BigDecimal("0.25").add(BigDecimal.valueOf(amount)).toString());
      }
    }
    assertThat(amounts).containsExactlyInAnyOrder(-3L, -2L, -1L, 1L, 2L, 3L);
  }

  @Test
  void theAmountFollowsTheRawValueWhateverItsTypeOrEarlierSteps() throws Exception {
    String shift = step("dx_shift", "`column`: `v`, " + BY_ID + 1_000_000);
    Set<String> results = new HashSet<>();
    for (String earlier :
        List.of(step("dx_hide", "`column`: `id`"), step("dx_hmac", "`column`: `id`, `key`: `k`"))) {
      for (String type : List.of("bigint", "varchar", "numeric(9,2)")) {
        try (Bench bench = new Bench(folder, "id " + type + ", v bigint", steps(earlier, shift))) {
          assertThat(bench.inputs("v")).containsExactly("id", "v");
          results.add(bench.row(type.contains(",") ? "70.00" : "70", "0").get("v"));
          assertThat(bench.row(null, "0").get("v")).isNotIn(results).isNotEqualTo("0");
        }
      }
    }
    assertThat(results).hasSize(1);
  }

  @Test
  void aResultBeyondTheTypeIsDirty() throws Exception {
    assertThat(outcomes("smallint", "dx_shift", BY_ID + 9, "32767", "-32768"))
        .containsOnlyOnce("dirty");
    assertThat(outcomes("date", "dx_shift", BY_ID + 9, "0001-01-01", "9999-12-31"))
        .containsOnlyOnce("dirty");
    assertThat(outcomes("double", "dx_shift", BY_ID + 0.5, "NaN", null))
        .containsExactly("NaN", null);
  }

  @Test
  void whatCannotWorkFailsTheConnect() {
    assertThat(refusal("varchar", "dx_shift", BY_ID + 1))
        .contains("needs a number, a date or a timestamp");
    assertThat(refusal("date", "dx_shift", BY_ID + 0)).contains("must be above 0");
    assertThat(refusal("date", "dx_shift", BY_ID + 1.5)).contains("more decimal places");
    assertThat(refusal("numeric(9,1)", "dx_shift", BY_ID + 0.25)).contains("more decimal places");
    assertThat(refusal("date", "dx_shift", "`key`: `k`, `by`: `idd`, `range`: 1"))
        .contains("unknown column \"idd\"");
  }
}
