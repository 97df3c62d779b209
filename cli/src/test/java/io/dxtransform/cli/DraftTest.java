package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What scan drafts works as it stands, and what it passes is covered. */
class DraftTest {
  private ScratchDatabase db;

  @BeforeEach
  void create(@TempDir Path folder) throws SQLException {
    db = new ScratchDatabase(folder);
  }

  @AfterEach
  void drop() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mask", "fake"})
  void keysStillJoinAndConstraintsHold(String style) throws IOException, SQLException {
    db.execute(
        """
        create table people (email varchar(40) primary key, ssn int unique, first_name varchar(9),
          phone varchar(11) check (phone ~ '^1[0-9]+$'), salary int not null check (salary > 500));
        create table orders (c1 varchar(24) references people, c2 bigint references people (ssn));
        insert into people select 'a' || x || '@corp.com', 100000000 + x, 'Mary', 13800000000 + x, 30000 + x
          from system_range(1, 300) r (x);
        insert into orders select email, ssn from people;
        """);
    assertThat(draft("--style=" + style).err()).doesNotContain("warning");
    assertThat(
            query(
                """
                select count(distinct email) from people join orders on c1 = email and c2 = ssn
                where email not like '%@corp.com' and ssn not between 100000000 and 100000300
                  and phone ~ '^1[0-9]+$' and phone not like '13800000%' and salary > 500
                """))
        .containsExactly("300");
    assertThat(query("select distinct first_name like '%*' from people"))
        .containsExactly(style.equals("mask") ? "TRUE" : "FALSE");
    assertThat(db.run("scan").lines()).isEmpty();
    assertThat(db.run("check").err()).doesNotContain("warning");
  }

  @Test
  void whatIsAddedLaterIsNotShown() throws IOException, SQLException {
    db.execute("create table t (id int); insert into t values (1)");
    draft();
    db.execute("alter table t add c int default 7; create table u (id int)");
    assertThat(query("select * from t")).containsExactly("1\t\\N");
    db.run("query", "select * from u").assertFailed(4, "deny by default");
  }

  @Test
  void aConstraintThatNoStepMeetsIsAWarningAndTheColumnIsStillCovered()
      throws IOException, SQLException {
    db.execute(
        """
        create table t (dob date primary key, surname varchar(9) not null check (surname in ('Ng', 'Lopez')));
        insert into t values ('1990-05-17', 'Lopez');
        """);
    assertThat(draft().err()).containsSubsequence("t.dob", "unique", "t.surname", "CHECK");
    assertThat(query("select * from t")).containsExactly("1990-01-01\tL****");
  }

  @Test
  void theRestOfARowGivesAColumnAway() throws IOException, SQLException {
    db.execute(
        """
        create table settings (name text, "value" text);
        insert into settings values ('theme', 'dark'), ('smtp_password', 'hunter2');
        create table t (surname text, slug text, city text);
        insert into t values ('Lopez', 'ana-lopez', 'Lima'), ('O''Neil', 'bo-oneil', 'Cork');
        """);
    assertThat(draft().err())
        .contains("settings.value", "t.slug")
        .doesNotContain("t.city", "settings.name");
  }

  @Test
  void aDocumentKeepsItsOtherKeysAndNoValueEntersTheDraft() throws IOException, SQLException {
    db.execute(
        """
        create table t (doc json);
        insert into t values (json '{"plan": "gold", "kids": [{"surname": "Lopez"}], "zoe": "+442079460958"}');
        """);
    assertThat(draft().out()).doesNotContain("zoe");
    assertThat(query("select doc from t").get(0)).contains("gold", "L****").doesNotContain("7946");
    assertThat(db.run("scan").lines()).isEmpty();
    db.steps("{\"name\": \"dx_redact\", \"parameter\": {\"column\": \"doc\"}}");
    db.run("scan").assertFailed(5, "1 sensitive-looking column");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'name': 'dx_pad', 'parameter': {'column': 'surname', 'paras': ['r', 9, '*']}}",
        "{'name': 'dx_redact', 'parameter': {'column': 'surname'}}",
        "{'name': 'dx_regex', 'parameter': {'column': 'ssn', 'paras': ['-', '']}}",
        "{'name': 'dx_bucket', 'parameter': {'column': 'salary', 'paras': [10]}}",
        "{'name': 'dx_aviator', 'parameter': {'column': 'c', 'code': 'ssn', 'adds': {'c': 'varchar'}}}, "
            + "{'name': 'dx_hide', 'parameter': {'column': 'ssn'}}"
      })
  void aStepIsNoCoverWhileTheDataComesBack(String steps) throws IOException, SQLException {
    db.execute(
        """
        create table t (surname text, ssn text, salary int);
        insert into t values ('Lopez', '078-05-1120', 100), ('Smith', '219-09-9999', 200), ('Jones', null, 305);
        """);
    db.steps(steps.replace('\'', '"'));
    Invocation scan = db.run("scan");
    scan.assertFailed(5, "3 sensitive-looking columns");
  }

  @Test
  void aMadeUpValueThatEqualsARawOneIsStillCover() throws IOException, SQLException {
    db.execute("create table t (first_name text); insert into t values ('Mary'), ('Zoe')");
    db.steps(
        "{\"name\": \"dx_const\", \"parameter\": {\"column\": \"first_name\", \"paras\": [\"Mary\"]}}");
    assertThat(db.run("scan").lines()).isEmpty();
  }

  private Invocation draft(String... options) throws IOException {
    Invocation scan =
        Invocation.of(
            Stream.concat(Stream.of("scan", "--url=" + db.url), Stream.of(options))
                .toArray(String[]::new));
    db.rules(String.join("\n", scan.lines()).replace("${env.MASK_KEY}", "key"));
    return scan;
  }

  private List<String> query(String sql) {
    return db.run("query", "--format=copy", sql).lines();
  }
}
