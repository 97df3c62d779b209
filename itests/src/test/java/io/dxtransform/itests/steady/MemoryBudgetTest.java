package io.dxtransform.itests.steady;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.surface.Route;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All statements of a JVM share one budget, which also covers what the real driver allocates. */
class MemoryBudgetTest {
  private static final String RULES = Events.rules(Events.FILTER, Events.MASK);
  private static final String REFUSED = "54000";

  private final List<String> arguments = new ArrayList<>();
  private final List<String> outcomes = new ArrayList<>();

  private void expect(Database db, Route route, int connections, String query, String outcome) {
    String url = route.url(db, route.write(db, RULES));
    arguments.addAll(List.of(String.valueOf(connections), url, route.sql(query)));
    outcomes.add(outcome);
  }

  /** MariaDB's heap and values are smaller, so that the largest fits its usual packet. */
  @ParameterizedTest
  @CsvSource({"POSTGRES, 256", "MARIADB, 64"})
  void noCrowdAndNoValueExhaustsTheHeap(Engine engine, int heap) throws SQLException {
    try (Database db = engine.create()) {
      String insert =
          "insert into events select seq, '13812345678', 'here', repeat('n', %3$d) from "
              + (engine == Engine.POSTGRES ? "generate_series(%d, %d) seq" : "seq_%d_to_%d");
      db.execute(
          "create table events (id int primary key, phone varchar(20), state varchar(9), note %s)"
              .formatted(engine == Engine.POSTGRES ? "text" : "longtext"),
          // A twelfth of the heap in small rows, more than all of it in wide ones, and a quarter.
          insert.formatted(1, 1000, heap * 80),
          insert.formatted(1001, 1300, heap * 4000),
          insert.formatted(2000, 2000, heap * 234_000));
      String join =
          "select a.note from {events} join (select * from {events}) a on a.id = events.id";
      for (Route route : List.of(Route.STAGED, Route.STREAM, Route.CALCITE)) {
        // A stage spills, and the client's own result must then be small.
        boolean staged = route == Route.STAGED;
        String select =
            (staged ? "select length(note)" : "scroll select note") + ", phone from {events}";
        expect(
            db,
            route,
            8,
            select + " where id <= 1000",
            (staged ? "rows=1000|" : "") + REFUSED + "( rows=1000)?");
        expect(
            db,
            route,
            1,
            select + " where id between 1001 and 1300",
            staged ? "rows=300" : REFUSED);
        expect(db, route, 1, select + " where id = 2000", REFUSED);
        expect(db, route, 1, select + " order by id desc limit 1", REFUSED);
        // Each failure and each close has given its part back.
        expect(db, route, 1, select + " where id <= 1000", "rows=1000");
      }
      expect(
          db,
          Route.CALCITE,
          1,
          join + " where a.id < 2000 and events.id < 2000",
          REFUSED + "|rows=1300");
      expect(db, Route.STAGED, 1, "select count(note) from events where id < 2000", "rows=1");
      expect(db, Route.STAGED, 1, "select max(note) from events", REFUSED);
      ChildJvm.Result result =
          ChildJvm.current()
              .options("-Xmx" + heap + "m", "-XX:+ExitOnOutOfMemoryError")
              .with(org.mariadb.jdbc.Driver.class)
              .run(Crowd.class, arguments.toArray(String[]::new));
      List<String> lines = result.out().lines().toList();
      for (int i = 0; i < outcomes.size(); i++) {
        assertThat(lines).as(result.err()).hasSizeGreaterThan(i);
        assertThat(lines.get(i))
            .as("query %d, %s%n%s", i + 1, arguments.get(3 * i + 2), result.err())
            .matches(outcomes.get(i));
      }
    }
  }
}
