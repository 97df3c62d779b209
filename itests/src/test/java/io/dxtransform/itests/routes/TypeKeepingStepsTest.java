package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares what the steps that keep types give, streamed and staged, with a copy made in plain SQL.
 * Backticks stand for double quotes.
 */
class TypeKeepingStepsTest {
  private static final String KEY = "`key`: `k`";
  private static final String SHIFT = KEY + ", `by`: `id`, `range`: 30";
  private static final String NAME = KEY + ", `kind`: `name`";
  private static final String SSN =
      "`path`: `$..ssn`, `transformer`: [{`name`: `dx_fpe`, `parameter`: {" + KEY + "}}]";
  private static final String DOCUMENT =
      "'{`n`: 1.5, `ssn`: 7, `kids`: [{`ssn`: `AB-1234`, `note`: `é\\\\n`}]}'";
  private static final String MASKED_DOCUMENT =
      DOCUMENT.replace("7", "547684423").replace("AB-1234", "MX-3456");

  /** A column, with its value in the table and in the copy. The row's id is 7. */
  private record Case(String type, String step, String parameter, String raw, String masked) {}

  private static Connection open(Database db, String settings, String entry) throws SQLException {
    String rules =
        "{%s `errorLimit`: {`record`: 0}, `tables`: {`t`: {%s}}}".formatted(settings, entry);
    return db.masked(Project.write("rules.json", rules.replace('`', '"')));
  }

  private static String step(String name, String column, String more) {
    return "{`name`: `%s`, `parameter`: {`column`: %s%s}}"
        .formatted(name, column, more.isEmpty() ? "" : ", " + more);
  }

  private static void assertSameAsCopy(Database db, Case... cases) throws SQLException {
    StringJoiner columns = new StringJoiner(", ", "(id int primary key, ", ")");
    StringJoiner raw = new StringJoiner(", ", "(7, ", ")");
    StringJoiner copy = new StringJoiner(", ", "(7, ", ")");
    StringJoiner steps = new StringJoiner(", ", "`transformer`: [", "]");
    for (int i = 0; i < cases.length; i++) {
      columns.add("c" + i + " " + cases[i].type);
      raw.add(cases[i].raw.replace('`', '"'));
      copy.add(cases[i].masked.replace('`', '"'));
      steps.add(step(cases[i].step, "`c" + i + "`", cases[i].parameter));
    }
    db.execute(
        "create table t " + columns,
        "insert into t values " + raw,
        "insert into t (id) values (8)",
        // Every step that writes a CHAR(n) makes it a VARCHAR(n).
        "create table u " + columns.toString().replace(" char(9),", " varchar(9),"),
        "insert into u values " + copy,
        "insert into u (id) values (8)");
    try (Connection real = db.connect();
        Connection masked = open(db, "", steps.toString())) {
      assertThat(describe(masked, "select * from t order by id"))
          .containsExactlyElementsOf(describe(real, "select * from u order by id"));
      String staged =
          "select * from (select * from t union all select * from u where id < 0) x order by id";
      assertThat(Rows.of(masked, staged)).isEqualTo(Rows.of(real, "select * from u order by id"));
    }
  }

  private static List<String> describe(Connection connection, String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      ResultSetMetaData types = rows.getMetaData();
      while (rows.next()) {
        for (int i = 1; i <= types.getColumnCount(); i++) {
          cells.add(
              "%s %s(%s) %s"
                  .formatted(
                      types.getColumnLabel(i),
                      types.getColumnTypeName(i),
                      types.getPrecision(i),
                      rows.getString(i)));
        }
      }
    }
    return cells;
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void commonTypesStayAsTheyAre(Engine engine) throws SQLException {
    String json = engine == Engine.H2 ? "json " : "";
    String timestamp = engine.isMySqlFamily() ? "datetime(6)" : "timestamp(6)";
    try (Database db = engine.create()) {
      assertSameAsCopy(
          db,
          new Case("int", "dx_fpe", KEY, "7", "547684423"),
          new Case("decimal(12, 2)", "dx_fpe", KEY, "7", "547684423"),
          new Case("varchar(7)", "dx_fpe", KEY, "'AB-1234'", "'MX-3456'"),
          new Case("char(9)", "dx_fpe", KEY, "'AB-1234'", "'MX-3456'"),
          new Case("text", "dx_fake", NAME, "'Ann Lee'", "'Abigail Mueller'"),
          new Case("varchar(8)", "dx_fake", NAME, "'Ann Lee'", "'Abigail'"),
          new Case("date", "dx_shift", SHIFT, "'1990-05-17'", "'1990-06-01'"),
          new Case(
              timestamp,
              "dx_shift",
              SHIFT,
              "'2024-02-20 02:30:00.000123'",
              "'2024-03-06 02:30:00.000123'"),
          new Case("smallint", "dx_shift", SHIFT, "-1", "14"),
          new Case("double precision", "dx_shift", SHIFT, "0.1", "15.1"),
          new Case("text", "dx_redact", "", "'Ask a@b.io.'", "'Ask ******.'"),
          new Case("text", "dx_mask", "`keepType`: true", "'ab'", "'**'"),
          new Case("json", "dx_json", SSN, json + DOCUMENT, json + MASKED_DOCUMENT),
          new Case("json", "dx_json", "`keep`: `$.n`", json + DOCUMENT, json + "'{`n`: 1.5}'"),
          new Case("varchar(99)", "dx_json", SSN, DOCUMENT, MASKED_DOCUMENT));
    }
  }

  @Test
  void postgresTypesStayAsTheyAre() throws SQLException {
    String deep = "(repeat('[', 5000) || '{`ssn`: %s}' || repeat(']', 5000))::jsonb";
    String uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
    try (Database db = Engine.POSTGRES.create()) {
      db.execute(
          "create extension citext",
          "create domain code as varchar(8) check (value ~ '^[A-Z]')",
          "create domain mail as citext",
          "create domain doc as jsonb");
      assertSameAsCopy(
          db,
          new Case("citext", "dx_fake", NAME, "'Ann Lee'", "'Abigail Mueller'"),
          new Case("code", "dx_fake", NAME, "'Ann Lee'", "'Abigail'"),
          new Case("mail", "dx_fpe", KEY, "'Ab-1234'", "'Mx-3456'"),
          new Case(
              "uuid", "dx_fpe", KEY, "'" + uuid + "'", "'2c49f5cf-de17-4e1f-b290-d7081d6066e5'"),
          new Case(
              "uuid",
              "dx_hmac",
              KEY + ", `keepType`: true",
              "'" + uuid + "'",
              "'6b1c7e85-fa40-5224-d424-6016863cf4e0'"),
          new Case(
              "inet",
              "dx_hmac",
              KEY + ", `keepType`: true",
              "'10.0.0.1'",
              "'eec0:9bde:120b:24cb:a4bf:009a:63ff:5195'"),
          new Case(
              "timestamptz",
              "dx_shift",
              SHIFT,
              "'2024-03-20 12:00:00.5+00'",
              "'2024-04-04 12:00:00.5+00'"),
          new Case("date", "dx_shift", SHIFT, "'infinity'", "'infinity'"),
          new Case("xml", "dx_redact", "", "'<a>a@b.io</a>'", "'<a>******</a>'"),
          new Case("jsonb", "dx_json", SSN, DOCUMENT, MASKED_DOCUMENT),
          new Case(
              "doc",
              "dx_json",
              "`keep`: [`$.n`, `$..note`]",
              DOCUMENT,
              "'{`n`: 1.5, `kids`: [{`note`: `é\\\\n`}]}'"),
          new Case("jsonb", "dx_json", SSN, deep.formatted(7), deep.formatted(547684423)),
          new Case(
              "jsonb",
              "dx_redact",
              "",
              "'{`aaaaaa`: 1, `b@b.io`: 13812345678}'",
              "'{`aaaaaa`: 1, `******`: `***********`}'"),
          new Case("int[]", "dx_fpe", KEY, "'[0:1]={7,NULL}'", "'[0:1]={547684423,NULL}'"),
          new Case("varchar(8)[]", "dx_fake", NAME, "'{{Ann Lee},{``}}'", "'{{Abigail},{``}}'"),
          new Case("char(9)[]", "dx_fpe", KEY, "'{AB-1234}'", "'{MX-3456}'"),
          new Case("citext[]", "dx_redact", "", "'{a@b.io,x}'", "'{******,x}'"),
          new Case("numeric(5, 2)[]", "dx_shift", SHIFT, "'{1.5,NaN}'", "'{16.5,NaN}'"),
          new Case(
              "date[]", "dx_shift", SHIFT, "'{1990-05-17,-infinity}'", "'{1990-06-01,-infinity}'"),
          new Case(
              "timestamptz[]",
              "dx_shift",
              SHIFT,
              "'{2024-03-20 12:00+00}'",
              "'{2024-04-04 12:00+00}'"),
          new Case(
              "jsonb[]",
              "dx_json",
              SSN,
              "array[" + DOCUMENT + "::jsonb]",
              "array[" + MASKED_DOCUMENT + "::jsonb]"));
    }
  }

  @Test
  void h2TypesStayAsTheyAre() throws SQLException {
    try (Database db = Engine.H2.create()) {
      assertSameAsCopy(
          db,
          new Case(
              "uuid",
              "dx_fpe",
              KEY,
              "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
              "'2c49f5cf-de17-4e1f-b290-d7081d6066e5'"),
          new Case("int array", "dx_fpe", KEY, "array[7, null]", "array[547684423, null]"),
          new Case("varchar(8) array", "dx_fake", NAME, "array['Ann Lee']", "array['Abigail']"));
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theyCountAsMaskingAndNoPlanShowsAKey(Engine engine) throws SQLException {
    String steps =
        String.join(
            ", ",
            step("dx_fpe", "`id`", KEY),
            step("dx_fake", "`*name`", NAME),
            step("dx_shift", "[`born`]", SHIFT),
            step("dx_json", "`doc`", SSN),
            step("dx_redact", "`note`", "").replace("}}", "}, `except`: [`all`]}"));
    try (Database db = engine.create()) {
      db.execute(
          "create table t (id int, name varchar(7), born date, doc varchar(30), note varchar(9), other int)",
          "insert into t values (7, 'Ann Lee', '1990-05-17', '{\"ssn\": 7}', 'a@b.io', 1)");
      String settings =
          "`denyByDefault`: true, `roles`: {`all`: {`members`: [`%s`, `SA`]}},"
              .formatted(db.user());
      String entry = "`show`: [], `transformer`: [" + steps + "]";
      try (Connection masked = open(db, settings, entry)) {
        assertThat(Rows.of(masked, "select * from t"))
            .containsExactly("547684423|Abigail|1990-06-01|{\"ssn\": 547684423}|a@b.io|null");
        assertThat(Rows.of(masked, "select max(born) from t where name like 'Ab%' and id + 0 > 7"))
            .containsExactly("1990-06-01");
      }
      try (Connection masked = open(db, settings, entry.replace(KEY, "`key`: `hush`"))) {
        assertThat(
                String.join(
                    "\n", Rows.of(masked, "explain select upper(doc), upper(name), born from t")))
            .contains("dx_json", "dx_fake", "dx_shift")
            .doesNotContain("hush");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theNewerDigestsGiveTheirStandardsSamples(Engine engine) throws SQLException {
    String steps =
        step("dx_digest", "`a`", "`paras`: [`sha512`, `toLowerCase`]")
            + ", "
            + step("dx_digest", "`b`", "`paras`: [`sm3`, `toUpperCase`]");
    try (Database db = engine.create()) {
      db.execute(
          "create table t (a varchar(3), b varchar(3))", "insert into t values ('abc', 'abc')");
      try (Connection masked = open(db, "", "`transformer`: [" + steps + "]")) {
        for (String form : List.of("select %s from t", "select concat(%s, '') from t")) {
          assertThat(Rows.of(masked, form.formatted("a")).get(0))
              .startsWith("ddaf35a193617abacc417349ae204131")
              .hasSize(128);
          assertThat(Rows.of(masked, form.formatted("b")).get(0))
              .startsWith("66C7F0F462EEEDD9D1F2D46BDC10E4E2")
              .hasSize(64);
        }
      }
    }
  }
}
