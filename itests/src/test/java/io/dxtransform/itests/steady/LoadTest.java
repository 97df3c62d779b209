package io.dxtransform.itests.steady;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.surface.Route;
import io.dxtransform.itests.surface.Sessions;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.sql.DataSource;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many threads on a pool get the copy's answers, exact counters and whole log lines. */
@Timeout(300)
class LoadTest {
  private static final int THREADS = 32;
  private static final int ROUNDS = Integer.getInteger("steady.rounds", 2);

  private static final List<String> QUERIES =
      List.of(
          "select id, phone from {events} where id > ? order by id",
          "select phone, state from {events} where id = ?",
          "select count(*), min(id), max(id) from {events} where id > ?",
          "select phone, count(*) from {events} where id > ? group by phone",
          "select count(*) from (select * from {events}) a join (select * from {events}) b on a.id = b.id + ?");

  private static final String SCRIPTS =
      Events.rules(
          Events.SCRIPT_FILTER,
          Events.script("dx_aviator", "id % 7 == 0"),
          Events.script(
              "dx_javascript", "return record.getColumn('id').asLong() % 11 == 0 ? null : record"),
          Events.MASK);

  private record Question(String sql, int parameter, List<String> answer) {}

  @ParameterizedTest
  @CsvSource({
    "POSTGRES, STREAM, true",
    "POSTGRES, STREAM, false",
    "MARIADB, STREAM, true",
    "POSTGRES, CALCITE, true"
  })
  void threadsOnAPoolNeitherMixRowsNorLoseCounts(Engine engine, Route route, boolean scripted)
      throws Exception {
    try (Database db = Events.fill(engine.create(), 300);
        HikariDataSource pool = new HikariDataSource()) {
      List<Question> questions = questions(db, route, scripted);
      Path rules = route.write(db, scripted ? SCRIPTS : Events.rules(Events.FILTER, Events.MASK));
      pool.setJdbcUrl(route.url(db, rules));
      pool.setMaximumPoolSize(12);
      pool.setConnectionTimeout(240_000);
      ask(pool, questions, 0);
      List<Long> once = counters(rules);
      assertThat(once.get(3)).isPositive();
      assertThat(once.get(0)).isEqualTo(once.get(1) + once.get(2) + once.get(3));

      List<Callable<Void>> workers =
          IntStream.range(0, THREADS * ROUNDS)
              .<Callable<Void>>mapToObj(seed -> () -> ask(pool, questions, seed))
              .toList();
      ExecutorService threads = Executors.newFixedThreadPool(THREADS);
      try {
        for (Future<Void> worker : threads.invokeAll(workers)) {
          worker.get();
        }
      } finally {
        threads.shutdownNow();
      }

      List<Long> all = counters(rules);
      assertThat(all).isEqualTo(once.stream().map(count -> count * (workers.size() + 1)).toList());
      assertThat(Files.readAllLines(rules.resolveSibling("dirty.jsonl")))
          .hasSize(all.get(3).intValue())
          .allMatch(line -> line.matches("\\{\"time\":[^{}]*(\\{[^{}]*}[^{}]*)?dx_replace[^{}]*}"));
    }
  }

  private static List<Question> questions(Database db, Route route, boolean scripted)
      throws SQLException {
    db.execute(
        "create table copy as select id, '%s' as phone, state from events where id %% 10 <> 0 and id %% 100 <> 55%s"
            .formatted(Events.MASKED, scripted ? " and id % 7 <> 0 and id % 11 <> 0" : ""));
    List<Question> questions = new ArrayList<>();
    try (Connection bare = db.connect()) {
      for (String sql : QUERIES) {
        for (int parameter : new int[] {1, 55}) {
          questions.add(
              new Question(
                  route.sql(sql),
                  parameter,
                  Rows.of(bare, sql.replace("{events}", "copy").replace("?", "" + parameter))));
        }
      }
    }
    return questions;
  }

  private static Void ask(DataSource pool, List<Question> questions, int seed) throws SQLException {
    List<Question> shuffled = new ArrayList<>(questions);
    Collections.shuffle(shuffled, new Random(seed));
    for (Question question : shuffled) {
      try (Connection connection = pool.getConnection();
          PreparedStatement statement = connection.prepareStatement(question.sql)) {
        statement.setInt(1, question.parameter);
        assertThat(Rows.of(statement.executeQuery())).isEqualTo(question.answer);
        assertThat(Rows.of(connection, question.sql.replace("?", "" + question.parameter)))
            .isEqualTo(question.answer);
      }
    }
    return null;
  }

  /** Rows in, out, filtered and dirty. */
  private static List<Long> counters(Path rules) throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName pattern =
        new ObjectName(
            "io.dxtransform:type=Table,rules=" + ObjectName.quote(rules.toString()) + ",*");
    Sessions.await(
        "the counters to be registered", () -> !server.queryNames(pattern, null).isEmpty());
    return read(server, server.queryNames(pattern, null).iterator().next());
  }

  private static List<Long> read(MBeanServer server, ObjectName bean) throws JMException {
    List<Long> counts = new ArrayList<>();
    for (String name : List.of("RowsIn", "RowsOut", "RowsFiltered", "RowsDirty")) {
      counts.add((Long) server.getAttribute(bean, name));
    }
    return counts;
  }
}
