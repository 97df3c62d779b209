package io.dxtransform.itests.steady;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.surface.Route;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Large results stream or are refused, and so is large input. The host never runs out of heap. */
class SmallHeapTest {
  private static final int ROWS = Integer.getInteger("steady.rows", 1_000_000);
  private static final int KEPT = ROWS / 100 * Events.KEPT_PERCENT;
  private static final int LIMIT = 16 << 20;
  private static final String BUILT_IN = Events.rules(Events.FILTER, Events.MASK);
  private static final String SCRIPT = Events.rules(Events.SCRIPT_FILTER, Events.MASK);
  private static final String SCAN = "select phone, id, note from {events}";
  private static final String SCANNED = KEPT + " rows, 138\\*{4}5678";
  private static final String REFUSED = "54000 .*";
  private static final Map<Engine, Database> FILLED = new EnumMap<>(Engine.class);

  private final List<String> arguments = new ArrayList<>();
  private final List<String> outcomes = new ArrayList<>();

  @AfterAll
  static void drop() throws SQLException {
    for (Database db : FILLED.values()) {
      db.close();
    }
  }

  private void expect(Database db, Route route, String rules, String query, String outcome) {
    arguments.addAll(List.of(route.url(db, route.write(db, rules)), route.sql(query)));
    outcomes.add(outcome);
  }

  private void runIn(String heap) {
    ChildJvm.Result result =
        ChildJvm.current()
            .options("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError")
            .with(org.mariadb.jdbc.Driver.class, com.mysql.cj.jdbc.Driver.class)
            .run(Drain.class, arguments.toArray(String[]::new));
    List<String> lines = result.out().lines().toList();
    for (int i = 0; i < outcomes.size(); i++) {
      assertThat(lines).as(result.err()).hasSizeGreaterThan(i);
      assertThat(lines.get(i))
          .as("query %d, %s", i + 1, arguments.get(2 * i + 1))
          .matches(outcomes.get(i));
    }
    if (Boolean.getBoolean("steady.times")) {
      result.err().lines().filter(line -> line.startsWith("Query")).forEach(System.out::println);
    }
  }

  private static Database of(Engine engine) throws SQLException {
    if (!FILLED.containsKey(engine)) {
      FILLED.put(engine, Events.fill(engine.create(), ROWS));
    }
    return FILLED.get(engine);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void scansAndTotalsRunInConstantMemory(Engine engine) throws SQLException {
    engine.skipIfAmong(Engine.MARIADB);
    Database db = of(engine);
    expect(db, Route.STREAM, BUILT_IN, SCAN, SCANNED);
    expect(db, Route.STREAM, SCRIPT, SCAN, SCANNED);
    expect(db, Route.REWRITE, BUILT_IN, SCAN, SCANNED);
    expect(db, Route.CALCITE, BUILT_IN, SCAN, SCANNED);
    expect(db, Route.STREAM, SCRIPT, "autocommit max200: " + SCAN, "200 rows, .*");
    expect(db, Route.STREAM, SCRIPT, "autocommit: " + SCAN + " limit 200", "200 rows, .*");
    expect(
        db,
        Route.STREAM,
        SCRIPT,
        "autocommit: select count(*), min(id), max(id) from {events}",
        "1 rows, " + KEPT);
    expect(
        db,
        Route.STREAM,
        SCRIPT,
        "autocommit: select max(phone) from {events}",
        "1 rows, 138\\*{4}5678");
    if (engine == Engine.MARIADB) {
      expect(db, Route.STREAM, SCRIPT, "rowwise: " + SCAN, SCANNED);
      int url = arguments.size() - 2;
      arguments.set(url, arguments.get(url).replace("jdbc:mariadb:", "jdbc:mysql:"));
    }
    runIn("64m");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void whatDoesNotFitIsRefused(Engine engine) throws SQLException {
    engine.skipIfAmong(Engine.MARIADB);
    Database db = of(engine);
    String join =
        "select count(a.note || b.note) from (select * from {events}) a join (select * from {events}) b on a.id = b.id";
    String grouped =
        "autocommit: select count(*), note, phone from {events} where id <= %d group by note, phone";
    expect(
        db,
        Route.STAGED,
        BUILT_IN + ", \"maxMemory\": 100000, \"maxDisk\": 0",
        grouped.formatted(10_000),
        "54000 .*maxMemory.*");
    expect(
        db,
        Route.CALCITE,
        BUILT_IN + ", \"maxMemory\": 100000, \"maxDisk\": 0",
        join,
        "54000 .*maxMemory.*");
    // Near the bound, what is let through must still fit.
    String noDisk = SCRIPT + ", \"maxDisk\": 0";
    expect(db, Route.STAGED, noDisk, grouped.formatted(300_000), REFUSED + "|1 rows, 267000");
    expect(db, Route.STAGED, SCRIPT + ", \"maxDisk\": 100000", join, "54000 .*maxDisk.*");
    // With the default maxDisk, a stage as large as the heap arrives.
    expect(db, Route.STAGED, SCRIPT, grouped.formatted(ROWS), "1 rows, " + KEPT);
    expect(db, Route.STREAM, SCRIPT, "scroll: " + SCAN, REFUSED);
    expect(db, Route.CALCITE, BUILT_IN, "scroll: " + SCAN, REFUSED);
    String inMemory = BUILT_IN + ", \"maxDisk\": 0";
    expect(db, Route.CALCITE, inMemory, join, REFUSED);
    // Calcite's operators are the same on every source.
    if (engine == Engine.POSTGRES) {
      expect(db, Route.CALCITE, inMemory, SCAN + " order by phone, note", REFUSED);
      expect(
          db,
          Route.CALCITE,
          inMemory,
          "select count(*), id from {events} group by id, phone",
          REFUSED);
      expect(
          db,
          Route.CALCITE,
          inMemory,
          "select count(distinct id), max(phone) from {events}",
          REFUSED + "|1 rows, " + KEPT);
      expect(
          db,
          Route.CALCITE,
          inMemory,
          "select rank() over (order by phone, id) from {events}",
          REFUSED);
    }
    runIn("64m");
  }

  private static String file(String sql) {
    return "file: " + Project.write("query.sql", sql);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAM", "CALCITE"})
  void aStatementPastALimitIsRefused(Route route) throws SQLException {
    Database postgres = of(Engine.POSTGRES);
    String select = route.sql("select id from {events} where id = 1");
    String deep = " and " + "(".repeat(501) + "id = 1" + ")".repeat(501);
    expect(postgres, route, BUILT_IN, file(select + " ".repeat(LIMIT)), "54000 .*16 MiB.*");
    expect(postgres, route, BUILT_IN, file(select + deep), "54000 .*500.*");
    expect(postgres, route, BUILT_IN, file(select + " and " + "(".repeat(LIMIT - 99)), REFUSED);
    expect(
        postgres,
        route,
        BUILT_IN,
        file("select * from (".repeat(501) + select + ") t".repeat(501)),
        "54000 .*500.*");
    // These are within the stated limits.
    String runs = "1 rows, 1";
    expect(postgres, route, BUILT_IN, file(select + " /*" + "x".repeat(LIMIT - 99) + "*/"), runs);
    expect(
        postgres,
        route,
        BUILT_IN,
        file(select + " and id in (" + "1,".repeat(LIMIT / 2 - 99) + "1)"),
        REFUSED + "|" + runs);
    expect(
        postgres,
        route,
        BUILT_IN,
        file(select + " and id in (" + "1,".repeat(250_000) + "1)"),
        REFUSED + "|" + runs);
    expect(
        postgres,
        route,
        BUILT_IN,
        file(select + " and " + "not ".repeat(10_000) + "id = 1"),
        "(54...|42601) .*|" + runs);
    expect(
        postgres,
        route,
        BUILT_IN,
        file(select + " and 1 = 1" + "*1".repeat(10_000)),
        "54... .*|" + runs);
    runIn("256m");
  }

  @Test
  void aRulesFilePastALimitIsRefused() throws SQLException {
    Database postgres = of(Engine.POSTGRES);
    String select = "select id from {events} where id = 1";
    String allow = BUILT_IN + ", \"allow\": ";
    expect(postgres, Route.STREAM, BUILT_IN + " ".repeat(LIMIT), select, "54000 .*16 MiB.*");
    expect(
        postgres, Route.STREAM, allow + "[".repeat(501) + "]".repeat(501), select, "54000 .*500.*");
    expect(postgres, Route.STREAM, allow + "[".repeat(LIMIT - 999), select, "54000 .*500.*");
    expect(postgres, Route.STREAM, BUILT_IN + " ".repeat(LIMIT - 999), select, "1 rows, 1");
    expect(
        postgres,
        Route.STREAM,
        allow + "[" + "1,".repeat(LIMIT / 2 - 999) + "1]",
        select,
        "\\w{5} .*rules.json.*");
    runIn("256m");
  }
}
