package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.Program;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.chain.Run;
import io.dxtransform.step.StepEffects;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a chain tells the code that reads the source: its conditions, and whose step a field has.
 */
class SourceSideTest {
  @TempDir Path folder;

  private static String where(String sql) {
    return step("dx_where", "`paras`: [`" + sql + "`]");
  }

  private static String job(String where) {
    return """
        {`job`: {`content`: [{`reader`: {`parameter`: {`where`: %s,
          `connection`: [{`table`: [`customers`, `public.customers`]}]}}}]}}
        """
        .formatted(where)
        .replace('`', '"');
  }

  @Test
  void aConditionKeepsItsVariablesOutOfItsText() throws Exception {
    String rules =
        steps(
            step("dx_mask", "`column`: `phone`"),
            where("name = '${who}' AND status <> '$${x} $who' AND id > ${1 + 1}"),
            where("id < 9"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules, Map.of("who", "o'${x}"))) {
      RowCondition first = bench.chain.conditions().get(0);
      assertThat(first.parts())
          .containsExactly("name = '", "' AND status <> '${x} $who' AND id > ", "");
      assertThat(first.values()).containsExactly("o'${x}", "2");
      assertThat(first.error("it is bad").getMessage())
          .endsWith("at tables.customers.transformer[1].parameter.paras[0]: it is bad.");
      assertThat(bench.chain.steps()).containsExactly("dx_where", "dx_where", "dx_mask(phone)");
      assertThat(bench.row(customer())).containsEntry("phone", "***********");
    }
  }

  @Test
  void aJobsWhereIsOneConditionAndABlankOneIsNone() throws Exception {
    try (Bench bench = new Bench(folder, CUSTOMERS, job("`id > $n + ${n}`"), Map.of("n", "3"))) {
      assertThat(bench.chain.conditions()).hasSize(1);
      assertThat(bench.chain.conditions().get(0).parts()).containsExactly("id > ", " + ", "");
      assertThat(bench.chain.conditions().get(0).values()).containsExactly("3", "3");
    }
    for (String blank : List.of("` `", "null")) {
      try (Bench bench = new Bench(folder, CUSTOMERS, job(blank))) {
        assertThat(bench.chain.conditions()).isEmpty();
      }
    }
  }

  @Test
  void aConditionHasOneParaAndNoColumn() {
    for (String bad :
        List.of(
            where(" "),
            where("a`, `b"),
            step("dx_where", "`column`: `id`, `paras`: [`id > 0`]"),
            step("dx_where", ""))) {
      assertThatThrownBy(() -> new Bench(folder, CUSTOMERS, steps(bad)))
          .hasMessageContaining("transformer[0].parameter");
    }
  }

  @Test
  void onlyAStepThatIsMeantToWriteAFieldIsItsOwn() throws Exception {
    String rules =
        steps(
            step("dx_mask", "`column`: `phone`"),
            step("dx_filter", "`column`: `status`, `paras`: [`=`, `x`]"),
            step("dx_groovy", "`code`: `def r = record; record.setColumn('name', null); r`"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      assertThat(bench.changed()).hasSize(7);
      assertThat(IntStream.range(0, 7).filter(bench.chain::hasOwnStep)).containsExactly(1, 2);
    }
  }

  @Test
  void addedNullsComeAfterAllOtherStepsAndKeepTheType() throws Exception {
    String rules = steps(where("id > 0"), step("dx_aviator", "`column`: `name`, `code`: `email`"));
    try (Bench bench = new Bench(folder, CUSTOMERS, rules)) {
      Chain chain = bench.chain.withNulls(StepEffects.only(3));
      assertThat(chain.fields()).isEqualTo(bench.chain.fields());
      assertThat(chain.steps()).containsExactly("dx_where", "dx_aviator(name)", "null(email)");
      assertThat(bench.chain.changes(3)).isFalse();
      assertThat(chain.select(StepEffects.only(3)).inputs().get(3)).isTrue();
      Program program = chain.select(BitSet.valueOf(new long[] {0b1010}));
      try (Run run = bench.start(program, bench.accounting.begin(), customer())) {
        assertThat(run.accept()).isTrue();
        assertThat(run.written(1).asString()).isEqualTo("ann@example.com");
        assertThat(run.written(3).getRawData()).isNull();
      }
    }
  }
}
