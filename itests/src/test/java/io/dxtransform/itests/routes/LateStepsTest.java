package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a comparison with the copy's rows cannot show of late and one-to-one steps. */
class LateStepsTest {
  private static final int PEOPLE = 20;
  private static final String PSEUDONYM =
      "{\"name\": \"dx_hmac\", \"parameter\": {\"column\": \"email\", \"key\": \"k\"}}";

  /** Draws a new name on each run, and finds dirty all but each fifth person. */
  private static final String SCRIPT =
      """
      {"name": "dx_groovy", "parameter": {"code": "assert record.getColumn('id').asLong() % 5 == 0;\
       record.setColumn('name', new StringColumn(UUID.randomUUID().toString())); return record"}}""";

  private static final String JOIN =
      "select p.id, p.name from visits v join people p on p.id = v.person order by v.id";

  /** Each person has ten visits. The function numbers a person's address. */
  private static Database create(Engine engine, IntUnaryOperator address) throws SQLException {
    Database db = engine.create();
    db.execute(
        "create table people (id int primary key, name varchar(40), email varchar(40), town int)",
        "create table visits (id int primary key, person int, email varchar(40))",
        IntStream.range(0, PEOPLE)
            .mapToObj(
                id -> "(%d, 'raw', 'raw%03d', %d)".formatted(id, address.applyAsInt(id), id % 3))
            .collect(Collectors.joining(", ", "insert into people values ", "")),
        IntStream.range(0, 10 * PEOPLE)
            .mapToObj(
                id ->
                    "(%d, %d, 'raw%03d')"
                        .formatted(id, id % PEOPLE, address.applyAsInt(id % PEOPLE)))
            .collect(Collectors.joining(", ", "insert into visits values ", "")),
        "create index by_email on people (email)");
    return db;
  }

  private static Path rules(String peopleSteps, String more) {
    return Project.write(
        "rules.json",
        """
        {"tables": {"people": {"transformer": [%s]}, "visits": {"transformer": [%s]}},
         "dirtyLog": {"path": "dirty.jsonl"}%s}"""
            .formatted(peopleSteps, PSEUDONYM, more));
  }

  private static String plan(Connection masked, String sql) throws SQLException {
    return String.join("\n", Rows.of(masked, "explain " + sql));
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aScriptRunsOnceOnARowThatAJoinRepeats(Engine engine) throws SQLException, IOException {
    Path rules = rules(SCRIPT, ", \"errorLimit\": {\"record\": 16}");
    try (Database db = create(engine, id -> id);
        Connection masked = db.masked(rules)) {
      assertThat(plan(masked, JOIN + " limit 30")).contains("late steps").doesNotContain("staged");
      // So many rows are dirty that the first fetch is too short.
      List<String> rows = Rows.of(masked, JOIN + " limit 30");
      assertThat(rows).hasSize(30);
      assertThat(rows.stream().distinct()).hasSize(4);
      assertThat(Files.readAllLines(rules.resolveSibling("dirty.jsonl"))).hasSize(16);
      // Without a limit there could be too many rows to remember.
      assertThat(plan(masked, JOIN)).contains("staged");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void maxRowsServesAsALimit(Engine engine) throws SQLException {
    try (Database db = create(engine, id -> id);
        Connection masked = db.masked(rules(SCRIPT, ", \"errorLimit\": {\"record\": 4}"));
        PreparedStatement statement = masked.prepareStatement(JOIN)) {
      statement.setMaxRows(2);
      assertThat(Rows.of(statement.executeQuery()))
          .map(row -> row.split("\\|")[0])
          .containsExactly("0", "5");
      statement.setMaxRows(0);
      assertThatThrownBy(() -> Rows.of(statement.executeQuery()))
          .hasMessageContaining("errorLimit");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theInputsOfStepsAreNoColumnsOfTheResult(Engine engine) throws SQLException {
    String sql =
        "select p.name from visits v left join people p on p.id = v.person order by v.id limit 7";
    try (Database db = create(engine, id -> id);
        Connection masked = db.masked(rules(SCRIPT, ""));
        PreparedStatement statement =
            masked.prepareStatement(
                sql, ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
      assertThat(statement.getMetaData().getColumnCount()).isEqualTo(1);
      ResultSet result = statement.executeQuery();
      assertThat(result.last()).isTrue();
      assertThat(result.getRow()).isEqualTo(7);
      assertThat(result.getString(1)).isNull();
      assertThat(result.absolute(6)).isTrue();
      assertThat(result.getString(1)).hasSize(36);
      assertThatThrownBy(() -> result.getString(2)).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> result.getString("dx_late_2")).isInstanceOf(SQLException.class);
      String named = engine.isMySqlFamily() ? "p.dx_late_1" : "p.\"dx_late_1\"";
      assertThatThrownBy(() -> Rows.of(masked, JOIN.replace("p.id,", named + ",") + " limit 3"))
          .isInstanceOf(SQLException.class);
    }
  }

  @Test
  void aCastComparesThePseudonymsOfNumbersAsText() throws SQLException {
    try (Database db = create(Engine.POSTGRES, id -> id);
        Connection masked = db.masked(rules(PSEUDONYM.replace("email", "town"), ""))) {
      String sql = "select count(*) from people a join people b on a.town::text = b.town";
      assertThat(Rows.of(masked, sql)).containsExactly("134");
    }
  }

  /** The two sources have the same equal addresses, in opposite orders. */
  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theOrderOfRowsOwesNothingToRawValues(Engine engine) throws SQLException {
    List<String> statements =
        List.of(
            "select min(id) from people group by email order by count(*)",
            "select min(id) from visits group by email order by count(*) desc limit 4",
            "select town from (select distinct email, town from people) x limit 7",
            "select v.id from people p join visits v on v.email = p.email limit 15",
            "select p.id from people p join visits v on v.email = p.email order by p.town",
            "select v.person, count(*) from people p join visits v on v.email = p.email group by v.person",
            "select id from people where email is not null");
    List<List<String>> answers = new ArrayList<>();
    for (IntUnaryOperator address : List.<IntUnaryOperator>of(id -> id, id -> 999 - id)) {
      try (Database db = create(engine, address);
          Connection masked = db.masked(rules(PSEUDONYM, ""));
          Statement statement = masked.createStatement()) {
        if (engine == Engine.POSTGRES) {
          for (String node : List.of("hashagg", "hashjoin", "nestloop")) {
            statement.execute("set enable_" + node + " = off");
          }
        }
        List<String> rows = new ArrayList<>();
        for (String sql : statements) {
          assertThat(plan(masked, sql)).contains("one-to-one steps").doesNotContain("staged");
          rows.addAll(Rows.of(masked, sql));
        }
        answers.add(rows);
      }
    }
    assertThat(answers.get(0)).isEqualTo(answers.get(1));
  }
}
