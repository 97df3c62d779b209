package io.dxtransform.itests.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AuditLogTest {
  private static final String TABLES =
      """
      "tables": {"customers": {"transformer": [
        {"name": "dx_filter", "parameter": {"column": "name", "paras": ["=", "gone"]}},
        {"name": "dx_mask", "parameter": {"column": "phone"}, "except": ["support"]}]}}
      """;

  private final Path log = Project.scratch().resolve("logs/audit.jsonl");

  private Path rules(String member, String more) {
    return Project.write(
        "rules.json",
        "{\"roles\": {\"support\": {\"members\": [\"%s\"]}}, \"audit\": {\"path\": \"%s\"}, %s %s}"
            .formatted(member, log, more, TABLES));
  }

  private static Database shop(Engine engine) throws SQLException {
    Database db = engine.create();
    db.execute(
        "create table customers (id int primary key, name varchar(9), phone varchar(9))",
        "insert into customers values (1, 'Ann', 'SECRET-1'), (2, 'gone', 'SECRET-2'), (3, 'Bob', 'SECRET-3')",
        "create table notes (id int primary key, note varchar(9))");
    return db;
  }

  private static List<JsonNode> lines(Path file) throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      lines.add(new ObjectMapper().readTree(line));
    }
    return lines;
  }

  /** Each statement as sql | tables | route | rows | outcome, without schemas and in lower case. */
  private List<String> statements() throws IOException {
    List<JsonNode> lines = lines(log);
    List<String> all = new ArrayList<>();
    for (int i = 0; i < lines.size(); i += 2) {
      JsonNode start = lines.get(i);
      JsonNode end = lines.get(i + 1);
      assertThat(end.get("id")).isEqualTo(start.get("id"));
      String tables = start.get("tables").toString().replaceAll("\\w+\\.|\"", "");
      all.add(
          String.join(
                  " | ",
                  start.get("sql").asText(),
                  tables,
                  start.get("route").asText(),
                  end.get("rows").asText(),
                  end.get("outcome").asText())
              .toLowerCase(Locale.ROOT));
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void eachStatementHasTwoLinesAndNoValue(Engine engine) throws SQLException, IOException {
    try (Database db = shop(engine)) {
      db.execute("create view phones as select phone from customers");
      try (Connection masked = db.masked(rules("nobody", "\"allowWrites\": true,"))) {
        Rows.of(masked, "select phone from customers where id = 1 -- SECRET");
        Rows.of(masked, "select phone from customers where id = 2");
        Rows.of(masked, "select upper(phone) from customers where name <> 'SECRET'");
        Rows.of(masked, "select max(phone) from phones");
        try (PreparedStatement insert =
            masked.prepareStatement("insert into notes values (?, 'SECRET')")) {
          insert.setInt(1, 7);
          insert.executeUpdate();
          assertThatThrownBy(insert::executeUpdate).isInstanceOf(SQLException.class);
        }
        for (String sql : List.of("delete from customers where id = 4", "select 'SECRET")) {
          assertThatThrownBy(() -> Rows.of(masked, sql)).isInstanceOf(SQLException.class);
        }
        masked.createStatement().executeQuery("select id from customers").next();
      }
      assertThat(statements())
          .containsExactly(
              "select phone from customers where id = ? | {customers:[id,phone]} | stream | 1 | ok",
              "select phone from customers where id = ? | {customers:[id,phone]} | stream | 0 | ok",
              "select upper(phone) from customers where name <> ? | {customers:[name,phone]} | rewrite | 2 | ok",
              "select max(phone) from phones | {customers:[phone],phones:[*]} | rewrite | 1 | ok",
              "insert into notes values (?, ?) | {notes:[id,note]} | pass | 1 | ok",
              "insert into notes values (?, ?) | {notes:[id,note]} | pass | 0 | error",
              "delete from customers where id = ? | {} | none | 0 | refused",
              "select ... | {} | none | 0 | refused",
              "select id from customers | {customers:[id]} | stream | 1 | ok");
      assertThat(Files.readString(log)).doesNotContain("SECRET");
    }
  }

  @Test
  void queriesOnNamedSourcesAreLoggedToo() throws SQLException, IOException {
    try (Database db = shop(Engine.POSTGRES)) {
      Path rules =
          rules("nobody", "\"sources\": {\"crm\": {\"url\": \"%s\"}},".formatted(db.url()));
      try (Connection federated = DriverManager.getConnection("jdbc:dxtransform:config=" + rules)) {
        Rows.of(federated, "select phone from crm.customers where name <> 'SECRET'");
        assertThatThrownBy(() -> Rows.of(federated, "select 1 from crm.absent"))
            .isInstanceOf(SQLException.class);
      }
      assertThat(statements())
          .containsExactly(
              "select phone from crm.customers where name <> ? | {customers:[name,phone]} | calcite | 2 | ok",
              "select ? from crm.absent | {} | none | 0 | error");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void theUserIsTheLoginThatTheSourceLetIn(Engine engine) throws SQLException, IOException {
    try (Database db = shop(engine)) {
      Database other = db.newUser("customers");
      Path rules = rules(db.user(), "");
      try (Connection member = db.masked(rules)) {
        assertThat(Rows.of(member, "select phone from customers where id = 1"))
            .containsExactly("SECRET-1");
      }
      Properties claimed = new Properties();
      claimed.setProperty("user", db.user());
      try (Connection claiming = DriverManager.getConnection(other.maskedUrl(rules), claimed)) {
        // Drivers differ in whether the URL or the property wins.
        boolean isMember =
            Rows.of(claiming, "select current_user").get(0).startsWith(db.user() + "@");
        assertThat(Rows.of(claiming, "select phone from customers where id = 1"))
            .containsExactly(isMember ? "SECRET-1" : "********");
      }
      JsonNode first = lines(log).get(0);
      assertThat(first.get("user").asText()).isEqualTo(db.user());
      assertThat(first.get("roles").toString()).isEqualTo("[\"support\"]");
      assertThat(first.get("client").asText()).startsWith(ProcessHandle.current().pid() + "@");
      assertThat(Instant.parse(first.get("time").asText())).isBefore(Instant.now());
    }
  }

  @Test
  void namesAndSqlStayText() throws SQLException, IOException {
    String name = "\"x\"\"}\n{\\\u2028\"";
    try (Database db = shop(Engine.POSTGRES)) {
      db.execute("create table " + name + " (" + name + " int)");
      try (Connection masked = db.masked(rules("nobody", ""))) {
        Rows.of(masked, "select * from " + name);
      }
      assertThat(lines(log))
          .hasSize(2)
          .first()
          .satisfies(
              line -> assertThat(line.get("sql").asText()).isEqualTo("select * from " + name));
    }
  }

  @Test
  void aStatementThatCannotBeLoggedDoesNotRun() throws SQLException, IOException {
    Files.createDirectories(log);
    try (Database db = shop(Engine.H2);
        Connection masked = db.masked(rules("nobody", "\"allowWrites\": true,"));
        Connection plain = db.connect()) {
      assertThatThrownBy(
              () -> masked.createStatement().execute("insert into notes values (1, 'a')"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("58030"));
      assertThat(Rows.of(plain, "select * from notes")).isEmpty();
      Files.delete(log);
      assertThat(Rows.of(masked, "select id from customers")).hasSize(2);
    }
  }

  @Test
  void linesStayWholeAmongThreadsAndProcessesAndAcrossARotation() throws Exception {
    Path rotated = log.resolveSibling("audit.1");
    try (Database db = shop(Engine.POSTGRES)) {
      String url = db.maskedUrl(rules("nobody", ""));

      CompletableFuture<ChildJvm.Result> other =
          CompletableFuture.supplyAsync(() -> ChildJvm.current().run(Lookups.class, url));
      while (!other.isDone() && !Files.exists(log)) {
        Thread.sleep(5);
      }
      Files.move(log, rotated);
      Lookups.main(new String[] {url});
      assertThat(other.join().lines()).isEmpty();
      List<JsonNode> all = new ArrayList<>(lines(rotated));
      all.addAll(lines(log));
      assertThat(
              all.stream()
                  .collect(
                      Collectors.groupingBy(line -> line.get("id").asText(), Collectors.counting()))
                  .values())
          .hasSize(2 * Lookups.THREADS * Lookups.EACH)
          .containsOnly(2L);
    }
  }

  /** Threads on connections of their own, whose lines are longer than a pipe's atomic write. */
  public static final class Lookups {
    static final int THREADS = 32;
    static final int EACH = 10;

    private Lookups() {}

    public static void main(String[] args) throws Exception {
      ExecutorService pool = Executors.newFixedThreadPool(THREADS);
      Callable<Void> work =
          () -> {
            try (Connection connection = DriverManager.getConnection(args[0])) {
              for (int i = 0; i < EACH; i++) {
                Rows.of(
                    connection,
                    "select id" + ", phone".repeat(700) + " from customers where id = " + i);
              }
            }
            return null;
          };
      try {
        for (Future<Void> done : pool.invokeAll(Collections.nCopies(THREADS, work))) {
          done.get();
        }
      } finally {
        pool.shutdown();
      }
    }
  }
}
