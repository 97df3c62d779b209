package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What check and scan learn by trying the steps on rows. */
class SampleRowsTest {
  private static final String TEXT_INTO_NUMBER =
      """
      {"name": "dx_aviator", "parameter": {"column": "score", "code": "'SECRET' + ssn"}}
      """;

  private ScratchDatabase db;

  @BeforeEach
  void create(@TempDir Path folder) throws SQLException {
    db = new ScratchDatabase(folder);
    db.execute(
        """
        create table t (id int primary key, score int, ssn text);
        insert into t values (1, 10, '078-05-1120'), (2, 20, '219-09-9999'), (3, 30, '457-55-5462');
        """);
  }

  @AfterEach
  void drop() throws SQLException {
    db.close();
  }

  @Test
  void aStepThatMakesMostRowsDirtyFailsTheCheckAndLogsNothing() throws IOException {
    db.rules(
        """
        {"dirtyLog": {"path": "dirty.jsonl", "values": true}, "errorLimit": {"record": 1},
         "tables": {"t": {"transformer": [%s]}}}
        """
            .formatted(TEXT_INTO_NUMBER));
    Invocation check = db.run("check");
    check.assertFailed(6, "dx_aviator(score) made 3 of 3 sampled rows dirty");
    assertThat(check.out()).contains("Columns");
    assertThat(check.out() + check.err()).doesNotContain("SECRET", "078", "rules are valid");
    assertThat(db.rules.resolveSibling("dirty.jsonl")).doesNotExist();
    assertThat(db.run("check", "--rows=0").status()).isZero();
  }

  @Test
  void onlyTheRowsThatReachAStepCount() throws IOException {
    db.steps(
        """
        {"name": "dx_where", "parameter": {"paras": ["id < 3"]}},
        {"name": "dx_filter", "parameter": {"column": "id", "paras": [">", "1"]}},
        """
            + TEXT_INTO_NUMBER);
    db.run("check").assertFailed(6, "1 of 1 sampled");
  }

  @Test
  void aFewDirtyRowsAreAWarning() {
    Invocation check = Invocation.of("check");
    assertThat(check.status()).isZero();
    assertThat(check.err()).containsSubsequence("warning", "dx_replace(PHONE) made 1 of 4");
  }

  @Test
  void aStepThatFailsTheStatementFailsTheCheck() throws IOException {
    db.steps(TEXT_INTO_NUMBER.replace("\"code\"", "\"onError\": \"fail\", \"code\""));
    db.run("check").assertFailed(6, "dx_aviator(score) failed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'name': 'dx_default', 'parameter': {'column': 'ssn', 'paras': ['none']}}",
        "{'name': 'dx_groovy', 'parameter': {'code': 'def r = record; return r'}}",
        "{'name': 'dx_aviator', 'parameter': {'column': 'ssn', 'code': 'id == 1 ? ssn : nil'}}",
        "{'name': 'dx_aviator', 'parameter': {'column': 'ssn', 'code': 'ssn + ssn'}}",
        "{'name': 'dx_regex', 'parameter': {'column': 'ssn', 'paras': ['^0.*', ''], 'keepUnmatched': true}}"
      })
  void aStepThatLetsANumberThroughIsNoMask(String step) throws IOException {
    db.steps(step.replace('\'', '"'));
    assertThat(db.matrix()).anyMatch(s -> s.startsWith("public.t,table,ssn,ID number,may be raw"));
    assertThat(db.matrix("--rows=0")).noneMatch(line -> line.contains("masked"));
    Invocation scan = db.run("scan");
    scan.assertFailed(5, "1 sensitive-looking column");
    assertThat(scan.out()).contains("public.t.ssn");
  }

  @Test
  void aScriptIsAMaskAsFarAsTheSampleShows() throws IOException, SQLException {
    db.steps(
        """
        {"name": "dx_aviator", "parameter": {"column": "ssn", "code": "'x'"}},
        {"name": "dx_aviator", "parameter": {"column": "c", "code": "id", "adds": {"c": "bigint"}}}
        """);
    assertThat(db.matrix())
        .contains(
            "public.t,table,ssn,ID number,masked by dx_aviator, as far as the sample shows",
            "public.t,table,c,,may be raw: added by dx_aviator");
    assertThat(db.run("scan").err()).contains("miss none", "guesses");
    db.execute("delete from t");
    assertThat(db.run("scan").lines()).isEmpty();
  }

  @Test
  void scanFindsASocialSecurityNumberWhereverItIs() throws IOException, SQLException {
    db.execute(
        """
        create table u (ssn int, tax_id text, spaced text, note text, doc json, list varchar array);
        insert into u values (78051120, '078051120', '078 05 1120', 'a@b.org has 078-05-1120',
          json '{"ssn": "078051120"}', array['078-05-1120']);
        insert into u (note) values ('fine'), ('fine');
        create view v as select ssn as c from t;
        """);
    db.rules(
        """
        {"allow": ["v"], "tables": {
          "t": {"transformer": [{"name": "dx_mask", "parameter": {"column": "ssn"}}]},
          "u": {"transformer": [{"name": "dx_regex", "parameter":
            {"column": "note", "paras": ["a@b.org", "?"], "keepUnmatched": true}}]}}}
        """);
    assertThat(db.run("scan").out())
        .contains("u.ssn", "u.tax_id", "u.spaced", "u.note", "u.doc", "u.list", "v.c")
        .doesNotContain("t.ssn");
  }

  @Test
  void scanAcceptsTextFromWhichAStepCutsAllThatLooksSensitive() throws IOException, SQLException {
    db.execute("alter table t rename column ssn to note; update t set note = 'a ' || note");
    db.execute("insert into t values (4, 40, 'fine')");
    db.steps(
        """
        {"name": "dx_regex", "parameter": {"column": "note", "paras": ["[0-9]", "#"], "keepUnmatched": true}}
        """);
    assertThat(db.run("scan").lines()).isEmpty();
  }

  @Test
  void scanTellsOfAMaskThatARoleLifts() throws IOException {
    db.rules(
        """
        {"roles": {"hr": {}}, "tables": {"t": {"except": ["hr"],
          "transformer": [{"name": "dx_mask", "parameter": {"column": "ssn"}}]}}}
        """);
    Invocation scan = db.run("scan");
    assertThat(scan.lines()).isEmpty();
    assertThat(scan.err()).contains("public.t.ssn is raw (for hr)");
  }
}
