package io.dxtransform.itests.steady;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.surface.Route;
import io.dxtransform.itests.surface.Sessions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Cancel and the timeout stop a statement wherever it is, and the connection then works again. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoppingTest {
  private static final String RULES = Events.rules(Events.FILTER, Events.MASK);
  private static final String ALL = "select phone from {events}";
  private static final String FIRST = "select phone from {events} where id = 1";

  /** A statement that never ends by itself, and one that then must work. */
  private record Endless(String name, Connection connection, String sql, String after) {}

  private static Endless endless(Database db, Route route, String rules, String sql, String name)
      throws SQLException {
    Connection connection = route.open(db, rules);
    assertThat(Rows.of(connection, route.sql(FIRST))).containsExactly(Events.MASKED);
    return new Endless(route + " " + name, connection, route.sql(sql), route.sql(FIRST));
  }

  private interface Action {
    void run() throws SQLException;
  }

  /** All run at once, since each timeout takes a second. */
  private static void assertAllStop(List<Endless> all, Action release) throws Exception {
    for (boolean cancels : new boolean[] {true, false}) {
      List<Statement> statements = new ArrayList<>();
      List<FutureTask<SQLException>> failures = new ArrayList<>();
      for (Endless endless : all) {
        Statement statement = endless.connection.createStatement();
        statement.setQueryTimeout(cancels ? 0 : 1);
        statements.add(statement);
        FutureTask<SQLException> failure =
            new FutureTask<>(
                () ->
                    catchThrowableOfType(
                        SQLException.class, () -> Rows.of(statement.executeQuery(endless.sql))));
        failures.add(failure);
        Thread thread = new Thread(failure);
        thread.setDaemon(true);
        thread.start();
      }
      for (int i = 0; i < all.size(); i++) {
        Statement statement = statements.get(i);
        FutureTask<SQLException> failure = failures.get(i);
        String name = all.get(i).name + (cancels ? " to be cancelled" : " to time out");
        // A cancel that comes before the execution is lost, so it is repeated.
        Sessions.await(
            name,
            () -> {
              if (cancels && !failure.isDone()) {
                TimeUnit.MILLISECONDS.sleep(50);
                statement.cancel();
              }
              return failure.isDone();
            });
        if (cancels) {
          assertThat(failure.get().getSQLState())
              .as("%s: %s", name, failure.get())
              .isIn("57014", "70100");
        } else {
          assertThat((Throwable) failure.get()).as(name).isInstanceOf(SQLTimeoutException.class);
        }
      }
    }
    release.run();
    for (Endless endless : all) {
      try (Connection connection = endless.connection) {
        assertThat(Rows.of(connection, endless.after))
            .as(endless.name)
            .containsExactly(Events.MASKED);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void aStatementThatWaitsForTheSourceStops(Engine engine) throws Exception {
    try (Database db = Events.fill(engine.create(), 100);
        Connection locker = db.connect();
        Statement lock = locker.createStatement()) {
      db.execute("create table plain (id int)");
      List<Endless> all = new ArrayList<>();
      all.add(endless(db, Route.STREAM, RULES, "select * from plain", "unprotected"));
      for (Route route : Route.values()) {
        all.add(endless(db, route, RULES, ALL, "locked"));
      }
      all.add(
          endless(db, Route.REWRITE, RULES + ", \"errorLimit\": {\"record\": 9}", ALL, "sweep"));
      locker.setAutoCommit(false);
      boolean postgres = engine == Engine.POSTGRES;
      lock.execute(postgres ? "lock events, plain" : "lock tables events write, plain write");
      assertAllStop(all, () -> lock.execute(postgres ? "rollback" : "unlock tables"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "H2"})
  void anEndlessJoinStops(Engine engine) throws Exception {
    String events = "(select * from {events})";
    String sql =
        "select count(*) from %1$s a, %1$s b, %1$s c where a.id + b.id + c.id < 0"
            .formatted(events);
    try (Database db = Events.fill(engine.create(), 4000)) {
      List<Endless> all = new ArrayList<>();
      for (Route route : List.of(Route.REWRITE, Route.STAGED, Route.CALCITE)) {
        all.add(endless(db, route, RULES, sql, "join"));
      }
      assertAllStop(all, () -> {});
    }
  }

  @Test
  void aScriptThatLoopsStops() throws Exception {
    String loop =
        "while (record.getColumn('id').asLong() > 1) { try { while (true) {} } catch (e) {} }; return record";
    List<String> scripts =
        List.of(
            Events.script("dx_groovy", loop),
            Events.script("dx_javascript", loop),
            Events.script("dx_aviator", "while (id > 1) {} return false;"));
    try (Database db = Events.fill(Engine.POSTGRES.create(), 100)) {
      List<Endless> all = new ArrayList<>();
      for (String script : scripts) {
        for (Route route : List.of(Route.STREAM, Route.STAGED, Route.CALCITE)) {
          all.add(endless(db, route, Events.rules(script, Events.MASK), ALL, script));
        }
      }
      assertAllStop(all, () -> {});
    }
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void aResultCancelledHalfwayIsWholeOrFails(Route route) throws SQLException {
    try (Database db = Events.fill(Engine.POSTGRES.create(), 5000);
        Connection connection = route.open(db, RULES);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(10);
      ResultSet result = statement.executeQuery(route.sql(ALL));
      assertThat(result.next()).isTrue();
      statement.cancel();
      try {
        assertThat(Rows.of(result)).hasSize(50 * Events.KEPT_PERCENT - 1);
      } catch (SQLException e) {
        assertThat(e.getSQLState()).isEqualTo("57014");
        assertThatThrownBy(result::next).isInstanceOf(SQLException.class);
      }
    }
  }
}
