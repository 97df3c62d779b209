package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Filters, limits and groupings in the JVM shrink a stage, and change no answer. */
class SmallerStagesTest {
  /** What collations disagree on: case, accents, contractions, digits, punctuation and padding. */
  private static final List<String> PIECES =
      List.of(
          "a", "A", "b", "B", "c", "h", "ch", "i", "j", "v", "w", "y", "z", "aa", "1", "2", "10",
          " ", "-", "_", "é", "e", "ß", "ss", "å");

  /** It may write any column and changes none, so the raw table is its own copy. */
  private static final String SAME_ROWS =
      """
      {"tables": {"t": {"transformer": [{"name": "dx_groovy", "parameter": {"code":
        "for (i in 1..<record.columnNumber) record.setColumn(i, record.getColumn(i)); record"}}]}}}
      """;

  private final Random random = new Random(Long.getLong("conformance.seed", 1));

  private static List<String> textTypes(Engine engine) {
    return switch (engine) {
      case POSTGRES ->
          List.of(
              "text",
              "text collate \"C\"",
              "text collate \"cs-x-icu\"",
              "text collate \"da-x-icu\"",
              "text collate blind");
      case H2 -> List.of("varchar(9)");
      default ->
          List.of(
                  "utf8mb4_general_ci",
                  "utf8mb4_bin",
                  "utf8mb4_unicode_ci",
                  "latin1_swedish_ci",
                  "utf8mb4_czech_ci",
                  "utf8mb4_roman_ci")
              .stream()
              .map(collation -> "varchar(9) collate " + collation)
              .toList();
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String text() {
    return IntStream.range(0, random.nextInt(4))
        .mapToObj(i -> pick(PIECES))
        .collect(Collectors.joining());
  }

  private String constant(String type) {
    return switch (type) {
      case "decimal(5, 2)" ->
          pick(List.of("", "-")) + random.nextInt(12) + pick(List.of("", ".50"));
      case "date" -> "'%d-0%d-10'".formatted(1999 + random.nextInt(2), 1 + random.nextInt(9));
      default -> "'" + text() + "'";
    };
  }

  private String condition(String column, String type) {
    List<String> tests =
        new ArrayList<>(
            List.of(
                "%1$s = %2$s",
                "%1$s <> %2$s",
                "%1$s < %2$s",
                "%2$s <= %1$s",
                "%1$s is null",
                "%1$s in (%2$s, %3$s)",
                "%1$s not in (%2$s, %3$s)",
                "%1$s not in (%2$s, null)",
                "%1$s not between %2$s and %3$s"));
    if (type.contains("char") || type.contains("text")) {
      tests.add("%1$s like '" + pick(PIECES) + "%%'");
      tests.add("%1$s not like '%%" + pick(PIECES) + "_'");
    }
    return pick(tests).formatted(column, constant(type), constant(type));
  }

  /** No answer depends on which of two equal values stands for both. */
  private List<String> statements(String column, String type) {
    String condition = condition(column, type);
    String other = condition(column, type);
    String order = " order by " + column + pick(List.of("", " desc"));
    return List.of(
        "select id from t where " + condition + " order by id",
        "select id from t where not (" + condition + " or " + other + ") order by id limit 5",
        "select id from t" + order + ", id desc limit 4 offset " + random.nextInt(3),
        "select id from t where " + other + order + ", id limit 3",
        "select count(*) as n, count(%1$s) as m, count(distinct %1$s) as d from t where %2$s"
            .formatted(column, condition),
        ("select t.id from t join (select g, min(%1$s) as lo, max(%1$s) as hi from t where %2$s"
                + " group by g) x on x.g = t.g and t.%1$s in (lo, hi) order by 1")
            .formatted(column, other));
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theJvmKeepsAllThatTheSourcesCollationsAndTypesWould(Engine engine) throws SQLException {
    List<String> types = new ArrayList<>(textTypes(engine));
    types.addAll(List.of("decimal(5, 2)", "date"));
    try (Database db = engine.create()) {
      if (engine == Engine.POSTGRES) {
        db.execute(
            "create collation blind (provider = icu, locale = 'und-u-ks-level1-kn', deterministic = false)");
      }
      db.execute(
          IntStream.range(0, types.size())
              .mapToObj(i -> "c" + i + " " + types.get(i))
              .collect(
                  Collectors.joining(", ", "create table t (id int primary key, g int, ", ")")),
          IntStream.range(0, 80)
              .mapToObj(
                  id ->
                      types.stream()
                          .map(type -> random.nextInt(12) == 0 ? "null" : constant(type))
                          .collect(Collectors.joining(", ", "(" + id + ", " + id % 7 + ", ", ")")))
              .collect(Collectors.joining(", ", "insert into t values ", "")));
      try (Connection copy = db.connect();
          Connection masked = db.masked(Project.write("rules.json", SAME_ROWS))) {
        for (int round = 0; round < Integer.getInteger("conformance.rounds", 3); round++) {
          for (int i = 0; i < types.size(); i++) {
            for (String sql : statements("c" + i, types.get(i))) {
              if (!(types.get(i).endsWith("blind") && sql.contains(" like "))) {
                assertThat(Rows.of(masked, sql))
                    .as("%s: %s", types.get(i), sql)
                    .isEqualTo(Rows.of(copy, sql));
              }
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void whatIsLeftFitsWhereTheTableDoesNot(Engine engine) throws SQLException {
    Path rules =
        Shop.rules("\"maxMemory\": 100000, \"maxDisk\": 0", "\"dirtyLog\": {\"path\": \"log\"}");
    try (Shop shop = new Shop(engine, 5000);
        Connection masked = shop.source.masked(rules, "pushdown=false");
        Connection copy = shop.copy.connect()) {
      assertThatThrownBy(() -> Rows.of(masked, "select upper(phone), customers.* from customers"))
          .hasFieldOrPropertyWithValue("SQLState", "54000");
      for (String sql :
          List.of(
              "select * from customers where phone = '138****0021'",
              "select * from customers where phone = '138****0022'",
              "select o.id from orders o join customers c on c.id = o.customer_id"
                  + " where c.phone like '%001_' or c.phone in ('138****2001', 'x')",
              "select id from customers where phone is not null order by phone desc, id limit 5",
              "select upper(phone) from customers order by id desc limit 3 offset 9",
              "select upper(phone) from customers limit 0",
              "select score + 1 as s, count(*), count(phone), max(phone), min(id) from customers group by score",
              "select count(*), max(phone) from customers where id < 0",
              "select distinct score, length(status) from customers")) {
        assertThat(shop.answer(masked, sql)).as(sql).isEqualTo(shop.answer(copy, sql));
      }
      try (PreparedStatement search =
              masked.prepareStatement(
                  "select id from customers where phone >= ? order by phone limit ?");
          Statement preview = masked.createStatement()) {
        search.setObject(1, "138****0009", Types.VARCHAR);
        search.setInt(2, 2);
        assertThat(Rows.of(search.executeQuery())).containsExactly("9", "11");
        preview.setMaxRows(2);
        assertThat(Rows.of(preview.executeQuery("select upper(phone) from customers order by id")))
            .containsExactly("138****0001", "138****0002");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aLimitRunsTheStepsOnlyOnTheRowsThatItNeeds(Engine engine) throws SQLException {
    // The first dirty row is the seventh.
    Path rules = Shop.rules("\"errorLimit\": {\"record\": 0}");
    try (Shop shop = new Shop(engine, 100);
        Connection masked = shop.source.masked(rules, "pushdown=false")) {
      String sql = "select upper(phone) from customers order by id limit ";
      assertThat(Rows.of(masked, sql + 6)).hasSize(6);
      assertThatThrownBy(() -> Rows.of(masked, sql + 7)).hasMessageContaining("errorLimit");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aScanThatWasShortMayGrow(Engine engine) throws SQLException {
    try (Shop shop = new Shop(engine, 3000);
        Connection masked =
            shop.source.masked(Shop.rules("\"dirtyLog\": {\"path\": \"log\"}"), "pushdown=false");
        Connection copy = shop.copy.connect()) {
      for (int last : List.of(5, 9, 3000, 4, 2500)) {
        String sql = "select sum(id) as s, max(phone) as p from customers where id <= " + last;
        assertThat(Rows.of(masked, sql)).isEqualTo(Rows.of(copy, sql));
      }
    }
  }
}
