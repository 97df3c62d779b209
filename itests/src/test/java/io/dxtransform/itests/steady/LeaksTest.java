package io.dxtransform.itests.steady;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.surface.Route;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Connects and reloads leave nothing behind. A connection to a server counts as an open file. */
class LeaksTest {
  /** A connect to a server takes too long for CI to make 10,000. */
  private static final int SERVER_CONNECTS = Integer.getInteger("steady.connects", 100);

  private static final String QUERY =
      "select max(upper(phone)) from {events} where id between 54 and 55";

  private static void assertNothingGrows(
      String url, Path rules, int connects, String sql, String row) {
    List<Long> growth =
        ChildJvm.current()
            .options("-Xmx128m", "-XX:SoftRefLRUPolicyMSPerMB=0", "-XX:TieredStopAtLevel=1")
            .run(Churn.class, url, rules.toString(), "" + connects, sql, row)
            .lines()
            .stream()
            .map(Long::valueOf)
            .toList();
    assertThat(growth.get(0)).as("threads, of %s", growth).isLessThan(3);
    assertThat(growth.get(1)).as("open files, of %s", growth).isLessThan(3);
    assertThat(growth.get(2)).as("class loaders, of %s", growth).isLessThan(20);
    assertThat(growth.get(3)).as("KiB of heap, of %s", growth).isLessThan(3000);
  }

  /** H2 runs in the child, where a session that stayed open would show in the heap. */
  private static String embedded(Path rules) throws SQLException {
    String url = "jdbc:h2:" + rules.resolveSibling("events") + ";DB_CLOSE_DELAY=-1";
    try (var connection = DriverManager.getConnection(url);
        var statement = connection.createStatement()) {
      statement.execute(
          "create table events (id int, phone varchar(20), state varchar(9)) as values (54, '13812345678', 'here')");
      statement.execute("shutdown");
    }
    return "jdbc:dxtransform:config=" + rules + ";" + url;
  }

  @Test
  void tenThousandConnectsLeakNothing() throws SQLException {
    Path rules =
        Project.write("rules.json", "{" + Events.rules(Events.SCRIPT_FILTER, Events.MASK) + "}");
    assertNothingGrows(embedded(rules), rules, 10_000, "select phone from events", Events.MASKED);
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "CALCITE"})
  void connectsToAServerLeakNothing(Route route) throws SQLException {
    try (Database db = Events.fill(Engine.POSTGRES.create(), 100)) {
      Path rules =
          route.write(db, Events.rules(Events.FILTER, Events.MASK).replace("false", "true"));
      assertNothingGrows(
          route.url(db, rules), rules, SERVER_CONNECTS, route.sql(QUERY), Events.MASKED);
    }
  }

  @Test
  void twoHundredReloadsOfEditedScriptsLeakNothing() throws SQLException {
    String append =
        "record.setColumn('phone', new StringColumn(record.getColumn('phone').asString() + ' EDITION')); return record";
    String members =
        Events.rules(
            "{\"name\": \"dx_aviator\", \"parameter\": {\"column\": \"phone\", \"code\": \"'EDITION'\"}}",
            Events.script("dx_groovy", append),
            Events.script("dx_javascript", append));
    Path rules = Project.write("rules.json", "{" + members + "}");
    assertNothingGrows(
        embedded(rules), rules, 200, "select phone from events", "EDITION EDITION EDITION");
  }
}
