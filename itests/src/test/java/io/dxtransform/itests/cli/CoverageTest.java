package io.dxtransform.itests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm.Result;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code check} says of views and foreign keys, which each database describes its own way. */
class CoverageTest {
  private static final String TABLES =
      """
      create table people (id int primary key, email varchar(40) unique, code varchar(40) unique,
        login varchar(40) unique, city varchar(20));
      create table visits (person int, email varchar(40), code varchar(40), login varchar(40),
        foreign key (person) references people (id), foreign key (email) references people (email),
        foreign key (code) references people (code), foreign key (login) references people (login));
      insert into people values (1, 'ann@example.com', 'c', 'l', 'Oslo');
      """;

  private static final String VIEWS =
      """
      create view swapped as select city as email, email as city from people;
      create view nested (a, b) as select email, city from swapped;
      create view joined as select p.email as one, v.person as two, case when p.email is null then 0 else length(p.email) end as size,
        concat(p.email, p.city) as mixed, (select max(city) from people) as sub
        from people p join visits v on v.person = p.id;
      create view derived as select d.email from (select city as email from people) d;
      create view shadowed as with visits as (select city as email from people) select email from visits;
      create view stacked as select email from people union all select city from people;
      create view vouched as select email from people;
      """;

  private static final String RULES =
      """
      {"allow": ["vouched"], "tables": {
        "people": {"transformer": [
          {"name": "dx_mask", "parameter": {"column": "email"}},
          {"name": "dx_hmac", "parameter": {"column": ["code", "login"], "key": "one"}}]},
        "visits": {"transformer": [
          {"name": "dx_mask", "parameter": {"column": "email"}},
          {"name": "dx_hmac", "parameter": {"column": "code", "key": "one"}},
          {"name": "dx_hmac", "parameter": {"column": "login", "key": "two"}}]}}}
      """;

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void viewsAreTracedAndForeignKeysCompared(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      db.script(TABLES + VIEWS);
      Result check = check(db, RULES);
      Map<String, String> verdicts = verdicts(db, check);
      assertThat(verdicts)
          .containsEntry("people.email", "masked by dx_mask")
          .containsEntry("swapped.email", "raw")
          .containsEntry("swapped.city", "masked by dx_mask")
          .containsEntry("nested.a", "raw")
          .containsEntry("nested.b", "masked by dx_mask")
          .containsEntry("joined.one", "masked by dx_mask")
          .containsEntry("joined.two", "raw")
          .containsEntry("joined.size", "computed from people.email (masked)")
          .containsEntry(
              "joined.mixed", "may be raw: computed from people.email (masked), people.city (raw)")
          .containsEntry("derived.email", "raw")
          .containsEntry("shadowed.email", "raw")
          .containsEntry("vouched.email", "raw");
      assertThat(verdicts.get("joined.sub")).startsWith("may be raw: not traced");
      assertThat(verdicts.get("stacked.email")).startsWith("may be raw: not traced");
      assertKeyWarnings(check);
    }
  }

  @Test
  void aDatabaseWithoutADialectIsCheckedToo() throws SQLException {
    try (Database db = Engine.SQLITE.create()) {
      db.script(TABLES + "create view copied as select email from people");
      Result check = check(db, RULES);
      Map<String, String> verdicts = verdicts(db, check);
      assertThat(verdicts).containsEntry("people.email", "masked by dx_mask");
      assertThat(verdicts.get("copied.email")).startsWith("refused");
      assertKeyWarnings(check);
    }
  }

  @Test
  void wholeRowsStoredCopiesAndUnreadableTablesAreNotCalledMasked() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.script(
          TABLES
              + """
              alter table people add search text generated always as (lower(email)) stored;
              create view whole as select row_to_json(p) as doc, p::text as line from people p;
              create function town() returns text stable language sql as 'select 1::text';
              create view called as select town() as city from people;
              create materialized view kept as select email from people;
              """);
      Result check = check(db.newUser("people", "whole", "called", "kept"), RULES);
      Map<String, String> verdicts = verdicts(db, check);
      assertThat(verdicts).containsEntry("people.search", "computed from people.email (masked)");
      assertThat(verdicts.get("whole.doc")).startsWith("may be raw");
      assertThat(verdicts.get("whole.line")).startsWith("may be raw");
      assertThat(verdicts.get("called.city")).startsWith("may be raw");
      assertThat(verdicts.get("kept.email")).startsWith("refused: it is a materialized view");
      assertThat(check.err()).contains("visits cannot be read (SQLState 42501), so its steps");
    }
  }

  @Test
  void aParentThatOnlyCanReadIsNotCalledRefused() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.script("create table parent (c text); create table child () inherits (parent)");
      String rules =
          """
          {"tables": {"child": {"transformer": [{"name": "dx_mask", "parameter": {"column": "c"}}]}}}
          """;
      assertThat(verdicts(db, check(db, rules)))
          .containsEntry("parent.c", "raw")
          .containsEntry("child.c", "masked by dx_mask");
    }
  }

  @Test
  void aDraftForNumbersInOtherTypesPassesTheCheck() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      db.script(
          """
          create table t (ssn int, a text[], j jsonb, x xml, b bytea, u uuid, d timestamptz, f real);
          insert into t values (219099999, '{219-09-9999}', '{"n": "219-09-9999"}',
            '<n>219-09-9999</n>', 'ab', gen_random_uuid(), 'infinity', 'NaN');
          """);
      String draft = CommandLineTest.run(db, "scan").out();
      assertThat(verdicts(db, check(db, draft)))
          .containsEntry("t.ssn", "masked by dx_const")
          .containsEntry("t.a", "masked by dx_mask")
          .hasEntrySatisfying("t.j", verdict -> assertThat(verdict).startsWith("masked by dx_json"))
          .hasEntrySatisfying(
              "t.x", verdict -> assertThat(verdict).startsWith("masked by dx_redact"));
      // A trial compares values of every type, also for the columns that become NULL.
      String denied = "{\"denyByDefault\": true, \"tables\": {\"t\": {\"show\": [\"ssn\"]}}}";
      assertThat(verdicts(db, check(db, denied))).containsEntry("t.d", "NULL");
    }
  }

  private static void assertKeyWarnings(Result check) {
    assertThat(check.err().lines().filter(line -> line.contains("foreign key")))
        .hasSize(2)
        .anyMatch(line -> line.matches(".*visits.email to .*people.email .* not one to one.*"))
        .anyMatch(line -> line.matches(".*visits.login to .*people.login .* differently.*"));
  }

  private static Result check(Database db, String rules) throws SQLException {
    return CommandLineTest.run(
        db,
        "check",
        "--format=csv",
        "--schema=" + (db.engine() == Engine.SQLITE ? "" : db.schema()),
        "--config=" + Project.write("rules.json", rules));
  }

  /** The one audience's verdicts by table and column, without the schema. */
  private static Map<String, String> verdicts(Database db, Result check) {
    Map<String, String> verdicts = new HashMap<>();
    for (String line : check.lines()) {
      String bare = line.replace(db.schema() + ".", "");
      String[] cells = bare.replace("\"", "").split(",", 5);
      verdicts.put((cells[0] + "." + cells[2]).toLowerCase(Locale.ROOT), cells[4]);
    }
    return verdicts;
  }
}
