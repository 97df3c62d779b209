package io.dxtransform.itests.bench;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Looks for the worst ratio: each step, route, database and interface, small, large and wide. */
class BreadthBenchmark {
  private static final int ROWS = 200_000;
  private static final int MANY_ROWS = Integer.getInteger("benchmark.rows", 10_000_000);
  private static final String GROUPED = "select city, count(*), max(phone) from %s group by city";
  private static final List<String> STEPS =
      List.of(
          "dx_substr 'column': 'phone', 'paras': [0, 3]",
          "dx_pad 'column': 'name', 'paras': ['r', 20, '.']",
          "dx_replace 'column': 'phone', 'paras': [3, 4, '****']",
          "dx_digest 'column': 'email', 'paras': ['sha256', 'toLowerCase']",
          "dx_hmac 'column': 'email', 'key': 'benchmark'",
          "dx_mask 'column': 'email', 'preset': 'email'",
          "dx_regex 'column': 'email', 'paras': ['^[^@]+', 'user']",
          "dx_const 'column': 'name', 'paras': ['x']",
          "dx_default 'column': 'name', 'paras': ['x']",
          "dx_bucket 'column': 'balance', 'paras': [100]",
          "dx_date_trunc 'column': 'created', 'paras': ['month']",
          "dx_hide 'column': 'email'",
          "dx_filter 'column': 'name', 'paras': ['like', '.*77']",
          "dx_aviator 'column': 'phone', 'code': 's.left(phone, 3)'",
          "dx_groovy 'code': 'record.setColumn(2, new StringColumn(record.getColumn(2).asString().take(3))); record'",
          "dx_javascript 'code': 'record.setColumn(2, new StringColumn(record.getColumn(2).asString().substring(0, 3))); return record'");

  private static void race(String label, Contender.Work work, Contender... contenders)
      throws IOException {
    if (Race.wanted(label)) {
      Race.print(label, Race.run(each -> each.run(work, false).nanos(), contenders));
    }
  }

  private static Contender.Work scan(String table, int times) {
    return new Contender.Work(Contender.Style.SCAN, "select * from " + table, times);
  }

  @Test
  void steps() throws SQLException, IOException {
    try (Database db = Engine.POSTGRES.create();
        Contender bare = Contender.of(db.url())) {
      People.create(db, "people", ROWS, false);
      db.execute("vacuum analyze");
      for (String step : STEPS) {
        String[] parts = step.replace('\'', '"').split(" ", 2);
        Path rules =
            People.rules("{\"name\": \"%s\", \"parameter\": {%s}}".formatted(parts[0], parts[1]));
        try (Contender ours = Contender.of(db.maskedUrl(rules))) {
          race("Scan, " + parts[0], scan("people", 1), bare, ours);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void routes(Engine engine) throws SQLException, IOException {
    org.h2.tools.Server server = org.h2.tools.Server.createTcpServer("-tcpPort", "0").start();
    try (Database db = engine.create()) {
      People.create(db, "people", ROWS, false);
      People.create(db, "people_few", 100, false);
      if (engine == Engine.H2) {
        // H2 would answer a repeated query from its last result.
        db.execute("set optimize_reuse_results 0");
      }
      // A client in another JVM reaches an H2 in this one's memory through its server.
      String url =
          db.url().replace("jdbc:h2:", "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/");
      String ours = "jdbc:dxtransform:config=%s;" + url;
      try (Contender bare = Contender.of(url);
          Contender builtIn = Contender.of(ours.formatted(People.rules(People.BUILT_IN)));
          Contender groovy = Contender.of(ours.formatted(People.rules(People.GROOVY)))) {
        Map<String, Contender.Work> works = new LinkedHashMap<>();
        works.put("scan", scan("people", 1));
        works.put(
            "prepared scan",
            new Contender.Work(Contender.Style.PREPARED_SCAN, "select * from people", 1));
        works.put("scan of 100 rows", scan("people_few", 1000));
        works.put(
            "key lookup",
            new Contender.Work(
                Contender.Style.STATEMENT, "select * from people where id = ?", 5000, ROWS));
        works.put(
            "prepared key lookup",
            new Contender.Work(
                Contender.Style.PREPARED, "select * from people where id = ?", 5000, ROWS));
        works.put(
            "prepared lookup with a function",
            new Contender.Work(
                Contender.Style.PREPARED,
                "select upper(phone) from people where id = ?",
                5000,
                ROWS));
        works.put(
            "GROUP BY",
            new Contender.Work(Contender.Style.STATEMENT, GROUPED.formatted("people"), 1));
        works.put(
            "GROUP BY on 100 rows",
            new Contender.Work(Contender.Style.PREPARED, GROUPED.formatted("people_few"), 500));
        for (Map.Entry<String, Contender.Work> work : works.entrySet()) {
          race(engine + ", " + work.getKey(), work.getValue(), bare, builtIn, groovy);
        }
      }
    } finally {
      server.stop();
    }
  }

  @Test
  void manyRows() throws SQLException, IOException {
    String filter =
        "{\"name\": \"dx_groovy\", \"parameter\": {\"code\": \"record.getColumn('status').asString() == 'trial' ? null : record\"}}";
    try (Database db = Engine.POSTGRES.create()) {
      People.create(db, "people", MANY_ROWS, false);
      db.execute("vacuum analyze");
      try (Contender bare = Contender.of(db.url());
          Contender ours = Contender.of(db.maskedUrl(People.rules(People.BUILT_IN)));
          Contender filtered =
              Contender.of(db.maskedUrl(People.rules(filter + "," + People.BUILT_IN)))) {
        race("Scan of " + MANY_ROWS + " rows", scan("people", 1), bare, ours);
        race(
            "First 200 rows by maxRows, script filter",
            new Contender.Work(Contender.Style.FIRST_PAGE, "select * from people", 500),
            bare,
            filtered);
        race(
            "First 200 rows by LIMIT, script filter",
            new Contender.Work(Contender.Style.STATEMENT, "select * from people limit 200", 500),
            bare,
            filtered);
      }
    }
  }

  @Test
  void manyColumnsAndTables() throws SQLException, IOException {
    try (Database db = Engine.POSTGRES.create()) {
      People.create(db, "people", 20_000, false);
      db.execute(
          IntStream.range(10, 200)
              .mapToObj(i -> "add c" + i + " int default " + i)
              .collect(Collectors.joining(", ", "alter table people ", "")),
          "vacuum full analyze people");
      db.execute(
          IntStream.range(0, 5000)
              .mapToObj(i -> "create table t" + i + " (id int, phone text)")
              .toArray(String[]::new));
      try (Contender bare = Contender.of(db.url());
          Contender ours = Contender.of(db.maskedUrl(People.rules(People.BUILT_IN)))) {
        race("Scan of 200 columns", scan("people", 1), bare, ours);
        for (Contender.Style style : List.of(Contender.Style.STATEMENT, Contender.Style.PREPARED)) {
          race(
              "Key lookup of 200 columns, " + style,
              new Contender.Work(style, "select * from people where id = ?", 3000, 20_000),
              bare,
              ours);
        }
        if (Race.wanted("JVM start")) {
          Race.print(
              "JVM start to first row, 5,000 tables",
              Race.run(each -> each.startUp("select * from people where id = 1"), bare, ours));
        }
      }
    }
  }

  @Test
  void commandLine() throws SQLException, IOException {
    try (Database db = Engine.POSTGRES.create()) {
      People.create(db, "people", 1_000_000, false);
      String url = db.maskedUrl(People.rules(People.BUILT_IN));
      for (int rows : List.of(100, 1_000_000)) {
        String sql = "select * from people where id <= " + rows;
        for (String format : List.of("csv", "jsonl", "table")) {
          try (Contender bare = Contender.of(db.url());
              Contender ours = Contender.of(url)) {
            if (Race.wanted("Command line")) {
              Race.print(
                  "Command line, " + rows + " rows as " + format,
                  Race.run(
                      each -> each == bare ? bare.startUp(sql) : ours.command(sql, format),
                      bare,
                      ours));
            }
          }
        }
      }
    }
  }
}
