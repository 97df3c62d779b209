package io.dxtransform.itests.allowlists;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Server;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A listed name that no server has is a slip, and would pass whatever a later server calls so. Each
 * test strikes off what its servers have, until nothing is left.
 */
class ListedNamesTest {
  private final Map<String, Set<String>> left = new TreeMap<>();

  @Test
  void theOlderOrTheNewerPostgresHasEach() throws SQLException {
    assumeTrue(Server.hasPostgresHome(), "POSTGRES_HOME is not set");
    load(Engine.POSTGRES, "functions", "writing-functions", "relations", "settings", "operators");
    try (Database newer = Engine.POSTGRES.create();
        Server older = Server.privateDefaultPostgres()) {
      for (Database db : List.of(newer, older.database())) {
        strikeOff(new Inventory(db));
        Set<String> operators = new Inventory(db).ask("select oprname from pg_operator");
        assertThat(ListFile.of(Engine.POSTGRES, "operators").names()).containsAll(operators);
        left.get("operators").removeAll(operators);
      }
    }
    assertNothingIsLeft();
  }

  @Test
  void mySqlOrMariaDbHasEach() throws SQLException {
    assumeTrue(Engine.all().contains(Engine.MYSQL), "MYSQL_HOME is not set");
    load(Engine.MYSQL, "functions", "writing-functions", "relations", "settings", "show-forms");
    for (Engine engine : List.of(Engine.MARIADB, Engine.MYSQL)) {
      try (Database db = engine.create();
          Connection real = db.connect()) {
        strikeOff(new Inventory(db));
        strikeOffWhatParses(real);
      }
    }
    assertNothingIsLeft();
  }

  @Test
  void h2HasEachInSomeMode() throws SQLException {
    load(Engine.H2, "functions", "writing-functions", "relations", "settings", "show-forms");
    for (String mode : List.of("PostgreSQL", "MySQL", "Oracle", "MSSQLServer", "DB2", "LEGACY")) {
      try (Database db = Engine.H2.create();
          Connection real = DriverManager.getConnection("jdbc:h2:mem:;MODE=" + mode)) {
        strikeOff(new Inventory(db));
        strikeOffWhatParses(real);
        left.get("functions")
            .removeIf(name -> Outcome.of(real, "select cast(null as " + name + ")") == Outcome.RAN);
        left.get("relations").removeIf(name -> Outcome.of(real, "table " + name) == Outcome.RAN);
        left.get("settings")
            .removeIf(name -> Outcome.of(real, "set " + name + " = 0") != Outcome.SYNTAX_ERROR);
        left.get("functions")
            .removeIf(name -> Outcome.of(real, "select * from " + name + "(1, 2)") == Outcome.RAN);
      }
    }
    assertNothingIsLeft();
  }

  private void load(Engine engine, String... kinds) {
    for (String kind : kinds) {
      left.put(kind, ListFile.of(engine, kind).namesOfTestedServers());
    }
  }

  private void strikeOff(Inventory server) throws SQLException {
    left.get("functions").removeAll(server.functions());
    left.get("writing-functions").removeAll(server.functions());
    left.get("relations").removeAll(server.relations());
    left.get("settings").removeAll(server.settings());
  }

  /** The manuals leave out many synonyms. */
  private void strikeOffWhatParses(Connection real) {
    left.get("functions")
        .removeIf(name -> Outcome.of(real, "select " + name + "()") != Outcome.NO_SUCH_FUNCTION);
    left.get("show-forms")
        .removeIf(
            form ->
                Stream.of("", " x", " from x")
                    .map(tail -> Outcome.of(real, "show " + form.replace('-', ' ') + tail))
                    .anyMatch(outcome -> outcome != Outcome.SYNTAX_ERROR));
  }

  private void assertNothingIsLeft() {
    assertThat(left).allSatisfy((kind, names) -> assertThat(names).as(kind).isEmpty());
  }
}
