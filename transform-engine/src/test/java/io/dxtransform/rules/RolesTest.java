package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.CUSTOMERS;
import static io.dxtransform.rules.Bench.customer;
import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static io.dxtransform.rules.Bench.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who has which roles and variables, and which connections share their rules. */
class RolesTest {
  private static final String ROLES =
      """
      `roles`: {
        `support`: {`members`: [`ann`], `groups`: [`cn=support,dc=corp`]},
        `north`: {`members`: [`carl`, `dora`, `eve`], `vars`: {`region`: `north`}},
        `south`: {`members`: [`dora`], `vars`: {`region`: `south`}},
        `arctic`: {`members`: [`eve`], `vars`: {`region`: `north`}},
        `empty`: {}},""";
  private static final String REGION = step("dx_const", "`column`: `name`, `paras`: [`${region}`]");

  @TempDir Path folder;

  private static String except(String step, String role) {
    return "{`except`: [`" + role + "`], " + step.substring(1);
  }

  private RulesFile file(String... steps) throws Exception {
    return Bench.open(folder, with(ROLES, steps));
  }

  private Bench bench(Rules rules) throws Exception {
    return new Bench(folder, Bench.table("customers", CUSTOMERS), rules);
  }

  private String name(Rules rules) throws Exception {
    try (Bench bench = bench(rules)) {
      Map<String, String> row = bench.row(customer());
      return row == null ? "filtered" : row.get("name");
    }
  }

  @Test
  void rolesComeFromTheExactLoginAndFromGroups() throws Exception {
    RulesFile file = file();
    assertThat(file.roleNames()).containsExactly("support", "north", "south", "arctic", "empty");
    assertThat(file.resolve(Map.of(), "eve").roles()).containsExactly("north", "arctic");
    assertThat(file.resolve(Map.of(), "Ann").roles()).isEmpty();
    assertThat(file.resolve(Map.of(), "x", List.of("CN=Support, DC=corp", "no name")).roles())
        .containsExactly("support");
    assertThat(file.resolve(Map.of(), "x", List.of("cn=support,dc=other")).roles()).isEmpty();
  }

  @Test
  void aRoleCanBeTriedAsItsFirstMember() throws Exception {
    RulesFile file = file(step("dx_const", "`column`: `name`, `paras`: [`${user}`]"));
    assertThat(name(file.resolveAs(Map.of(), "bi", List.of("north")))).isEqualTo("carl");
    assertThat(name(file.resolveAs(Map.of(), "bi", List.of("empty")))).isEqualTo("bi");
    assertThat(file.resolveAs(Map.of(), "ann", List.of()).roles()).isEmpty();
    assertThatThrownBy(() -> file.resolveAs(Map.of(), "bi", List.of("suport")))
        .isInstanceOf(SQLException.class)
        .hasMessageContainingAll("unknown role \"suport\"", "\"support\"");
  }

  @Test
  void aTableWithAllStepsLiftedHasAnEmptyChainAndNeedsNoVariable() throws Exception {
    String where = step("dx_where", "`paras`: [`name = '${region}'`]");
    String byStep = with(ROLES, except(REGION, "support"), except(where, "support"));
    String byEntry =
        with(ROLES, REGION, where)
            .replace("{\"transformer", "{\"except\": [\"support\"], \"transformer");
    for (String json : List.of(byStep, byEntry)) {
      RulesFile file = Bench.open(folder, json);
      try (Bench ann = bench(file.resolve(Map.of(), "ann"));
          Bench carl = bench(file.resolve(Map.of(), "carl"))) {
        assertThat(ann.chain.isEmpty()).isTrue();
        assertThat(ann.rules.tables().get(0).hasSteps()).isFalse();
        assertThat(carl.chain.steps()).containsExactly("dx_where", "dx_const(name)");
        assertThat(carl.chain.conditions().get(0).values()).containsExactly("north");
      }
    }
  }

  @Test
  void noOptionOrPropertySuppliesARolesVariable() throws Exception {
    Map<String, String> options = Map.of("region", "option");
    System.setProperty("region", "property");
    try {
      for (String step :
          List.of(
              REGION,
              step("dx_aviator", "`column`: `name`, `code`: `vars.region`"),
              step(
                  "dx_javascript",
                  "`code`: `record.setColumn(1, new StringColumn(vars['region'])); return record`"))) {
        RulesFile file = file(step);
        assertThat(name(file.resolve(options, "carl"))).isEqualTo("north");
        assertThatThrownBy(() -> file.resolve(options, "bi"))
            .hasMessageContaining("no role of this user sets it");
      }
    } finally {
      System.clearProperty("region");
    }
  }

  @Test
  void onlyRolesThatDisagreeFailTheConnect() throws Exception {
    assertThat(name(file(REGION).resolve(Map.of(), "eve"))).isEqualTo("north");
    assertThatThrownBy(() -> file().resolve(Map.of(), "dora"))
        .hasMessageContaining("\"north\" and \"south\", which disagree on the variable \"region\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      `members`: [`${who}`] | r | dx_hide | unknown variable "who"
      `members`: [`bi`], `vars`: {`v`: `${who}`} | r | dx_hide | unknown variable "who"
      `vars`: {`user`: `root`} | r | dx_hide | is not user or env
      `vars`: {`v`: []} | r | dx_hide | must be a string or a number
      `members`: `bi` | r | dx_hide | must be a list
      `members`: [`bi`] | ${role} | dx_hide | unknown role "${role}"
      `members`: [`bi`] | R | dx_hide | unknown role "R"
      `members`: [`bi`] | r | dx_hid | unknown step "dx_hid"
      """)
  void aBadRoleFailsTheConnect(String role, String except, String step, String cause) {
    String json =
        with("`roles`: {`r`: {" + role + "}},", except(step(step, "`column`: `name`"), except));
    assertThatThrownBy(
            () -> Bench.open(folder, json).resolve(Map.of("who", "bi", "role", "r"), "bi"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void usersWithTheSameRolesShareRulesAndChains() throws Exception {
    RulesFile file =
        file(step("dx_mask", "`column`: `phone`"), step("dx_aviator", "`dropIf`: `id < 0`"));
    try (Bench one = bench(file.resolve(Map.of("unused", "1"), "x"));
        Bench other = bench(file.resolve(Map.of(), "y"))) {
      assertThat(other.chain).isSameAs(one.chain);
      assertThat(file.resolve(Map.of(), "ann")).isNotSameAs(one.rules);
    }
  }

  /** The filter reads its operand only when it is bound, long after the rules were cached. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      dx_filter | `column`: `name`, `paras`: [`!=`, `${user}`]
      dx_filter | `column`: `name`, `paras`: [`!=`, `${s.trim(who)}`]
      dx_aviator | `dropIf`: `name != vars.user`
      dx_groovy | `code`: `record.getColumn(1).asString() == vars.who ? record : null`
      dx_javascript | `code`: `return record.getColumn(1).asString() == vars.user ? record : null`
      """)
  void usersNeverShareRulesThatUseTheirOwnValues(String name, String parameter) throws Exception {
    RulesFile file = file(step(name, parameter));
    Rules ann = file.resolve(Map.of("who", "Ann Lee"), "Ann Lee");
    Rules bo = file.resolve(Map.of("who", "Bo"), "Bo");
    assertThat(List.of(name(ann), name(bo))).containsExactly("Ann Lee", "filtered");
  }

  @Test
  void theCacheIsBounded() throws Exception {
    RulesFile file = file(step("dx_const", "`column`: `name`, `paras`: [`${user}`]"));
    Rules first = file.resolve(Map.of(), "first");
    assertThat(file.resolve(Map.of(), "first")).isSameAs(first);
    for (int i = 0; i < 100; i++) {
      file.resolve(Map.of(), "user" + i);
    }
    assertThat(file.resolve(Map.of(), "first")).isNotSameAs(first);
  }

  @Test
  void aNewConnectionSeesAnEditedOrDeletedScriptFile() throws Exception {
    RulesFile file = file(step("dx_aviator", "`column`: `name`, `codeFile`: `name.av`"));
    for (String text : List.of("one", "two", "one")) {
      Files.writeString(folder.resolve("name.av"), "'" + text + "'");
      assertThat(name(file.resolve(Map.of(), "bi"))).isEqualTo(text);
    }
    Files.delete(folder.resolve("name.av"));
    assertThatThrownBy(() -> file.resolve(Map.of(), "bi")).hasMessageContaining("does not exist");
  }

  @Test
  void theAuditPathStartsAtTheRulesFolder() throws Exception {
    assertThat(file().resolve(Map.of(), "bi").auditPath()).isNull();
    RulesFile file = Bench.open(folder, with("`audit`: {`path`: `${user}.jsonl`},"));
    for (String user : List.of("ann", "bi")) {
      assertThat(file.resolve(Map.of(), user).auditPath())
          .isEqualTo(folder.resolve(user + ".jsonl"));
    }
  }
}
