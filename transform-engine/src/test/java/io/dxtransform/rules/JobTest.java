package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTest {
  private static final String TABLE = "`table`: [`customers`]";
  private static final String CUT = step("dx_substr", "`columnIndex`: 1, `paras`: [`0`, `3`]");

  @TempDir Path folder;

  private static String job(String columns, String connection, String step) {
    return """
        {`core`: {}, `common`: {`column`: {`dateFormat`: `dd.MM.yyyy`}},
         `job`: {`setting`: {`speed`: {`channel`: 3, `byte`: -1}, `errorLimit`: {`record`: 5}},
          `content`: [{`writer`: {`name`: `${unset}`}, `transformer`: [%s],
           `reader`: {`name`: `mysqlreader`, `parameter`: {
            `username`: `$login`, `password`: `a$b$`, `splitPk`: `${unset}`, `column`: [%s],
            `connection`: [{`jdbcUrl`: [`jdbc:h2:a`, `jdbc:h2:b`], %s}]}}}]}}
        """
        .formatted(step, columns, connection)
        .replace('`', '"')
        .replace('´', '`');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          `id`, `email` | email | ann
          `id, ´phone´` | phone | 138
          `concat(id, ',')`, `\\`born\\`` | born | 17.
          `null`, `customers.status`, `'x'` | status | act
          `*` | name | Ann
          """)
  void indexesCountInTheReadersColumns(String columns, String column, String value)
      throws Exception {
    try (Bench bench = new Bench(folder, CUSTOMERS, job(columns, TABLE, CUT))) {
      assertThat(bench.row(customer())).containsEntry(column, value);
      assertThat(bench.changed()).containsExactly(column);
      assertThat(bench.rules.hasErrorLimit()).isTrue();
      assertThat(bench.rules.capsSpeed()).isFalse();
    }
  }

  @Test
  void shardRangesExpandAndATableListedTwiceRunsItsChainOnce() throws Exception {
    String tables = "`table`: [`t_[08-10]_x, ´public´.´customers´`, `customers`]";
    String pad = step("dx_replace", "`columnIndex`: 1, `paras`: [0, 0, `!`]");
    try (Bench bench = new Bench(folder, CUSTOMERS, job("`*`", tables, pad))) {
      assertThat(bench.rules.tables().stream().map(TableRule::key))
          .containsExactly("customers", "public.customers", "t_08_x", "t_09_x", "t_10_x");
      assertThat(bench.row(customer())).containsEntry("name", "!Ann Lee");
    }
  }

  @Test
  void aDatabaseMustHoldAllTheTablesOfOneConnection() throws Exception {
    String shards = "`table`: [`t_[0-1]`]}, {`jdbcUrl`: [`jdbc:h2:c`], `table`: [`customers`]";
    try (Bench bench = new Bench(folder, CUSTOMERS, job("`*`", shards, CUT))) {
      for (TableRule rule : bench.rules.tables()) {
        assertThat(rule.mayBeAbsent(Set.of("customers"))).isTrue();
        assertThat(rule.mayBeAbsent(Set.of("t_0", "t_1"))).isTrue();
        assertThat(rule.mayBeAbsent(Set.of("t_0"))).isFalse();
        assertThat(rule.mayBeAbsent(Set.of())).isFalse();
      }
    }
  }

  @Test
  void theReadersConnectionIsTheSource() throws Exception {
    SourceRule source =
        Bench.open(folder, job("`*`", TABLE, CUT)).sources(Map.of("login", "ann"), null).get(0);
    assertThat(Arrays.asList(source.name(), source.url(), source.user(), source.password()))
        .containsExactly(null, "jdbc:h2:a", "ann", "a$b$");
  }

  @Test
  void aStepThatBelongsToNoTableShowsTheRuleToWrite() {
    for (String job :
        List.of(
            job("`id`, `upper(name)`", TABLE, CUT),
            job("`id`, `1`", TABLE, step("dx_groovy", "`code`: `record.getColumn(1); record`")),
            job("", "`querySql`: [`select 1`]", CUT))) {
      assertThatThrownBy(() -> new Bench(folder, CUSTOMERS, job))
          .hasMessageContainingAll("belongs to no table", "{\"tables\": {");
    }
  }

  @Test
  void aMistypedTransformerKeyDoesNotSwitchProtectionOff() {
    String job = job("`*`", TABLE, CUT).replace("transformer", "transformers");
    assertThatThrownBy(() -> new Bench(folder, CUSTOMERS, job))
        .hasMessageContaining("nearest valid name is \"transformer\"");
  }

  @Test
  void otherToolsSettingsPassButASlipDoesNot() throws Exception {
    String job = job("`*`", TABLE, CUT);
    try (Bench bench = new Bench(folder, CUSTOMERS, job.replace("errorLimit", "restore"))) {
      assertThat(bench.rules.hasErrorLimit()).isFalse();
    }
    assertThatThrownBy(() -> new Bench(folder, CUSTOMERS, job.replace("errorLimit", "errorlimt")))
        .hasMessageContaining("nearest valid name is \"errorLimit\"");
  }

  @Test
  void onlyASystemPropertyIsPutIntoAScriptsText() throws Exception {
    String code =
        "`code`: `record.setColumn(1, new StringColumn('${fromJvm} ${fromUrl}')); record`";
    System.setProperty("fromJvm", "$1");
    try (Bench job =
            new Bench(
                folder,
                CUSTOMERS,
                job("`*`", TABLE, step("dx_groovy", code)),
                Map.of("fromUrl", "'"));
        Bench rules = new Bench(folder, CUSTOMERS, Bench.steps(step("dx_groovy", code)))) {
      assertThat(job.row(customer())).containsEntry("name", "$1 ${fromUrl}");
      assertThat(rules.row(customer())).containsEntry("name", "${fromJvm} ${fromUrl}");
    } finally {
      System.clearProperty("fromJvm");
    }
  }
}
