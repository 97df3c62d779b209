package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.ColumnTreatment.Exposure;
import io.dxtransform.table.Table;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which columns a pattern reaches, what denyByDefault leaves, and what a chain says of each. */
class ColumnCoverageTest {
  private static final Table TABLE = Bench.table("customers", CUSTOMERS);
  private static final String DENY = "`denyByDefault`: true,";

  @TempDir Path folder;

  /** The login ann has the role r. */
  private Rules rules(String settings, String tables, String user) throws Exception {
    String json =
        "{" + settings + "`roles`: {`r`: {`members`: [`ann`]}}, `tables`: {" + tables + "}}";
    return Bench.open(folder, json.replace('`', '"')).resolve(Map.of(), user);
  }

  private static Chain bind(Rules rules, Table table) throws SQLException {
    return rules.bind(table, Bench.entries(rules, table));
  }

  private static String entry(String key, String keys, String... steps) {
    return "`" + key + "`: {" + keys + "`transformer`: [" + String.join(",", steps) + "]}";
  }

  private static String mask(String columns) {
    return step("dx_mask", "`column`: " + columns);
  }

  @Test
  void aStepRunsOnceOnEachMatchThatIsNotHidden() throws Exception {
    Rules rules =
        rules(
            "",
            entry("customers", "", step("dx_hide", "`column`: `name`"), mask("[`phone`, `*E`]")),
            "bi");
    assertThat(bind(rules, TABLE).steps())
        .containsExactly("dx_hide(name)", "dx_mask(phone)", "dx_mask(balance)");
  }

  @Test
  void onlyAWildcardKeyOrAnOptionalEntrySkipsAMissingColumn() throws Exception {
    for (String columns : List.of("`fax`", "`*fax`", "[`fax`]")) {
      assertThat(bind(rules("", entry("c*", "", mask(columns)), "bi"), TABLE).isEmpty()).isTrue();
      assertThat(
              bind(rules("", entry("customers", "`optional`: true,", mask(columns)), "bi"), TABLE)
                  .isEmpty())
          .isTrue();
      assertThatThrownBy(() -> bind(rules("", entry("customers", "", mask(columns)), "bi"), TABLE))
          .hasMessageContaining("fax\" in public.customers")
          .hasMessageNotContaining("nearest");
    }
  }

  @Test
  void aStepThatAddsItsColumnIsNotSkipped() throws Exception {
    String add = step("dx_aviator", "`column`: `tag`, `code`: `'x'`, `adds`: {`tag`: `text`}");
    Rules rules = rules(DENY, entry("*", "`show`: [`*`],", add, mask("`tag`")), "bi");
    rules.tables().get(0).checkColumns(List.of("id"));
    assertThat(bind(rules, TABLE).steps()).containsExactly("dx_aviator(tag)", "dx_mask(tag)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      `show`: [`id`, `emial`], | `phone` | show[1]: unknown column "emial"
      `except`: [`r`], | [`id`, `*phnoe*`] | nearest valid name is "phone"
      `show`: [`*`], | `fax` | in any table that "*" matches.
      """)
  void aNameThatMatchesNowhereFailsUnlessOptional(String keys, String columns, String cause)
      throws Exception {
    List<String> names = List.of("ID", "phone", "email");
    TableRule entry = rules("", entry("*", keys, mask(columns)), "ann").tables().get(0);
    assertThat(entry.missingColumns(Collections.emptyList())).isNotNull();
    assertThatThrownBy(() -> entry.checkColumns(names)).hasMessageContaining(cause);
    entry.checkColumns(List.of("id", "phone", "emial", "my_PHNOE", "Fax"));
    TableRule optional =
        rules("", entry("*", keys + "`optional`: true,", mask(columns)), "ann").tables().get(0);
    assertThat(optional.missingColumns(Collections.emptyList())).isNull();
    optional.checkColumns(names);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      false | dx_mask | id bigint, mobile varchar | true
      false | dx_mask | id bigint, cell_phone varchar | false
      false | dx_mask | id bigint | false
      true | dx_mask | id bigint, mobile varchar | false
      true | dx_filter | id bigint, mobile varchar | true
      """)
  void anOpenConnectionRefusesATableWhoseRenamedColumnEscapesItsStep(
      boolean deny, String name, String columns, boolean refused) throws Exception {
    String step =
        step(name, "`column`: `*phone`" + (name.equals("dx_filter") ? ", `paras`: [`=`, 1]" : ""));
    Rules rules = rules(deny ? DENY : "", entry("*", "`show`: [`id`],", step), "bi");
    Chain earlier = bind(rules, Bench.table("t", "id bigint, phone varchar"));
    Table later = Bench.table("t", columns);
    SQLException refusal =
        catchThrowableOfType(
            SQLException.class, () -> rules.rebind(earlier, later, Bench.entries(rules, later)));
    assertThat(refusal == null ? "" : refusal.getSQLState()).isEqualTo(refused ? "42501" : "");
  }

  @Test
  void onlyATableWithoutAShowIsRefused() throws Exception {
    String tables =
        entry("*", "", mask("`phone`")) + ", `customers`: {`show`: [], `except`: [`r`]}";
    Rules rules = rules(DENY, tables, "ann");
    assertThat(rules.refuses(List.of())).isTrue();
    assertThat(rules.refuses(rules.tables().subList(0, 1))).isTrue();
    assertThat(rules.refuses(rules.tables())).isFalse();
    assertThat(rules("", tables, "ann").refuses(List.of())).isFalse();
  }

  @Test
  void aLaterColumnIsNullOfItsTypeAndAViewIsLeftAlone() throws Exception {
    Rules rules = rules(DENY, "`t`: {`show`: [`id`]}", "bi");
    Chain earlier = bind(rules, Bench.table("t", "id bigint"));
    assertThat(earlier.isEmpty()).isTrue();
    Table later = Bench.table("t", "id bigint, pay numeric(9,2)");
    Chain chain = rules.rebind(earlier, later, Bench.entries(rules, later));
    assertThat(chain.treatment(1).exposure()).isEqualTo(Exposure.NULL);
    assertThat(chain.fields()).isEqualTo(later.fields());
    assertThat(bind(rules, later.asView().withoutNul()).isEmpty()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      dx_mask | `column`: `*one` | MASKED
      dx_mask | `columnIndex`: 2 | MASKED
      dx_hide | `column`: `phone` | HIDDEN
      dx_aviator | `column`: `phone`, `code`: `'x'` | MASKED
      dx_groovy | `code`: `record.setColumn(2, new StringColumn(vars.user)); record` | MASKED
      dx_javascript | `code`: `eval('1'); return record`, `writes`: [`phone`] | MASKED
      dx_javascript | `code`: `eval('1'); record.setColumn(2, null); return record` | NULL
      dx_javascript | `code`: `eval('1'); return record`, `column`: `phone` | NULL
      dx_aviator | `dropIf`: `phone == nil` | NULL
      dx_filter | `column`: `phone`, `paras`: [`=`, `null`] | NULL
      dx_default | `column`: `phone`, `paras`: [`x`] | NULL
      dx_where | `paras`: [`phone > ''`] | NULL
      """)
  void aStepCountsAsMaskingWhetherOrNotItIsLifted(String name, String parameter, Exposure exposure)
      throws Exception {
    String entry = entry("customers", "`show`: [`id`], `except`: [`r`],", step(name, parameter));
    try (Bench masked = new Bench(folder, TABLE, rules(DENY, entry, "bi"));
        Bench lifted = new Bench(folder, TABLE, rules(DENY, entry, "ann"))) {
      assertThat(masked.chain.treatment(2).exposure()).isEqualTo(exposure);
      assertThat(masked.row(customer())).containsEntry("id", "7").containsEntry("email", null);
      assertThat(lifted.row(customer()))
          .containsEntry("phone", exposure == Exposure.NULL ? null : "13812345678")
          .containsEntry("id", "7")
          .containsEntry("email", null);
    }
  }

  @Test
  void aDefaultLeavesAColumnRaw() throws Exception {
    Chain chain =
        bind(
            rules(
                "",
                entry("customers", "", step("dx_default", "`column`: `name`, `paras`: [`x`]")),
                "bi"),
            TABLE);
    assertThat(chain.treatment(1).exposure()).isEqualTo(Exposure.RAW);
    assertThat(chain.treatment(1).steps()).containsExactly("dx_default");
    assertThat(chain.treatment(1).isOneToOne()).isFalse();
    assertThat(chain.treatment(0).isOneToOne()).isTrue();
    assertThat(chain.treatment(0).fingerprint()).isEqualTo(chain.treatment(2).fingerprint());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      dx_hmac | `key`: `k` | varchar | true
      dx_hmac | `key`: `k`, `length`: 32 | bigint | true
      dx_hmac | `key`: `k`, `length`: 31 | varchar | false
      dx_hmac | `key`: `k` | timestamp | false
      dx_hmac | `key`: `k` | bytea | false
      dx_digest | `paras`: [`sha256`, `toLowerCase`] | varchar | false
      dx_mask | `keepFirst`: 99 | varchar | false
      """)
  void onlyAFullPseudonymOfDistinctTextsIsOneToOne(
      String name, String parameter, String type, boolean oneToOne) throws Exception {
    Rules rules = rules("", entry("t", "", step(name, "`column`: `v`, " + parameter)), "bi");
    assertThat(bind(rules, Bench.table("t", "v " + type)).treatment(0).isOneToOne())
        .isEqualTo(oneToOne);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      `columnIndex`: 0, `length`: `40`, `key`: `${'k'}` | true
      `column`: `c*`, `key`: `k`, `length`: 40 | true
      `column`: `cid`, `key`: `K`, `length`: 40 | false
      `column`: `cid`, `key`: `k`, `length`: 41 | false
      """)
  void fingerprintsAgreeExactlyForTheSameParametersAndKey(String parameter, boolean same)
      throws Exception {
    Rules rules =
        rules(
            "",
            entry("customers", "", step("dx_hmac", "`column`: `id`, `key`: `k`, `length`: 40"))
                + ","
                + entry("orders", "", step("dx_hmac", parameter)),
            "bi");
    String id = bind(rules, TABLE).treatment(0).fingerprint();
    String cid = bind(rules, Bench.table("orders", "cid smallint")).treatment(0).fingerprint();
    assertThat(id.equals(cid)).isEqualTo(same);
  }

  @Test
  void twoColumnsOfOneScriptHaveDifferentFingerprints() throws Exception {
    String code =
        "record.setColumn(1, null); record.setColumn(2, new StringColumn('x')); return record";
    Chain chain =
        bind(
            rules(
                "", entry("customers", "", step("dx_javascript", "`code`: `" + code + "`")), "bi"),
            TABLE);
    assertThat(chain.treatment(1).fingerprint()).isNotEqualTo(chain.treatment(2).fingerprint());
  }
}
