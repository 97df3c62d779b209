package io.dxtransform.itests.steady;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.fixture.Server;
import io.dxtransform.itests.surface.Route;
import io.dxtransform.itests.surface.Sessions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fault ends in right rows or an SQLException, never in a raw value or a short result. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FaultsTest {
  private static final String RULES = Events.rules(Events.FILTER, Events.MASK);
  private static final String FIRST = "select phone from {events} where id = 1";

  /** Opens a scan on each route, and reads one row of each. */
  private static Map<Route, ResultSet> startScans(Database db, int fetchSize) throws SQLException {
    Map<Route, ResultSet> scans = new EnumMap<>(Route.class);
    for (Route route : Route.values()) {
      Connection connection = route.open(db, RULES);
      connection.setAutoCommit(false);
      Statement statement = connection.createStatement();
      statement.setFetchSize(fetchSize);
      // The result must be too large to wait in the sockets' buffers.
      String wide = "select phone" + ", note".repeat(20) + " from {events}";
      scans.put(route, statement.executeQuery(route.sql(wide)));
      assertThat(scans.get(route).next()).isTrue();
    }
    return scans;
  }

  private static void assertAllFail(Map<Route, ResultSet> scans, int rows) throws SQLException {
    for (Route route : scans.keySet()) {
      ResultSet scan = scans.get(route);
      Connection connection = scan.getStatement().getConnection();
      int read = 1;
      try (connection) {
        try {
          for (; scan.next(); read++) {
            assertThat(scan.getString(1)).isEqualTo(Events.MASKED);
          }
          // Calcite fetches each column once, so it may hold the whole result by now.
          assertThat(route).isEqualTo(Route.CALCITE);
          assertThat(read).isEqualTo(rows / 100 * Events.KEPT_PERCENT);
        } catch (SQLException e) {
          assertThat(e.getSQLState()).as("%s: %s", route, e).matches("08...|57P0.|70100|S1000");
          assertThatThrownBy(scan::next).isInstanceOf(SQLException.class);
          assertThatThrownBy(() -> scan.getString(1)).isInstanceOf(SQLException.class);
        }
        assertThat(connection.isValid(10)).isFalse();
      }
    }
  }

  @Test
  void aServerKilledMidScanFailsTheScan() throws SQLException {
    try (Server server = Server.privatePostgres()) {
      Map<Route, ResultSet> scans = startScans(Events.fill(server.database(), 10_000), 100);
      server.kill();
      assertAllFail(scans, 10_000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MARIADB_CONNECTOR_J"})
  void aSessionKilledMidScanFailsTheScan(Engine engine) throws Exception {
    try (Database db = Events.fill(engine.create(), 40_000);
        Sessions sessions = new Sessions(db)) {
      Map<Route, ResultSet> scans =
          startScans(db, engine == Engine.MARIADB ? 100 : Integer.MIN_VALUE);
      sessions.kill();
      assertAllFail(scans, 40_000);
    }
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void aFullDiskFailsTheStatementThatMeetsADirtyRow(Route route) throws SQLException {
    assumeTrue(Files.exists(Path.of("/dev/full")), "This system has no /dev/full");
    String rules = RULES.replace("dirty.jsonl", "/dev/full") + ", \"errorLimit\": {\"record\": 9}";
    try (Database db = Events.fill(Engine.POSTGRES.create(), 100);
        Connection connection = route.open(db, rules.replace("false", "true"))) {
      assertThatThrownBy(() -> Rows.of(connection, route.sql("select phone from {events}")))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("dirty log /dev/full");
      assertThat(Rows.of(connection, route.sql(FIRST))).containsExactly(Events.MASKED);
    }
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void anOpenConnectionKeepsItsRulesAndANewOneReadsTheFile(Route route) throws Exception {
    try (Database db = Events.fill(Engine.POSTGRES.create(), 100)) {
      Path file = route.write(db, Events.rules(Events.SCRIPT_FILTER, Events.MASK));
      String text = Files.readString(file);
      String url = route.url(db, file);
      try (Connection old = DriverManager.getConnection(url);
          Statement statement = old.createStatement()) {
        ResultSet open = statement.executeQuery(route.sql("select phone from {events}"));
        for (String broken :
            List.of(
                "", "{}", text.substring(0, text.length() / 2), text.replace("? null", "? ("))) {
          Files.writeString(file, broken);
          assertThatThrownBy(() -> DriverManager.getConnection(url))
              .isInstanceOf(SQLException.class)
              .hasMessageContaining("rules.json");
        }
        // The size and the time stay the same, as after a quick edit on a coarse file system.
        for (String stars : List.of("####", "++++")) {
          var time = Files.getLastModifiedTime(file);
          Files.setLastModifiedTime(Files.writeString(file, text.replace("****", stars)), time);
          try (Connection fresh = DriverManager.getConnection(url)) {
            assertThat(Rows.of(fresh, route.sql(FIRST))).containsExactly("138" + stars + "5678");
          }
        }
        Files.delete(file);
        assertThatThrownBy(() -> DriverManager.getConnection(url))
            .hasMessageContaining("rules.json");
        assertThat(Rows.of(open)).hasSize(Events.KEPT_PERCENT).containsOnly(Events.MASKED);
        assertThat(Rows.of(old, route.sql(FIRST))).containsExactly(Events.MASKED);
      }
    }
  }

  /** A connection with a statement that was planned before the table changed. */
  private record Reader(Route route, Connection connection, PreparedStatement star) {
    /** What old and new statements give, with the messages of those that fail. */
    String read() {
      List<String> outcomes = new ArrayList<>();
      for (String columns : List.of("", "*", "phone", "mobile", "note", "upper(mobile)")) {
        try {
          outcomes.addAll(
              columns.isEmpty()
                  ? Rows.of(star.executeQuery())
                  : Rows.of(connection, route.sql("select " + columns + " from {events}")));
        } catch (SQLException e) {
          outcomes.add("failed: " + e.getMessage());
        }
      }
      return String.join("\n", outcomes);
    }
  }

  /** A change to the table, and what readers must come to see after it. */
  private record Change(String rules, String alter, String outcome) {}

  private static List<Change> changes(Engine engine) {
    String add =
        "add column extra varchar(9) default 'added'" + (engine == Engine.POSTGRES ? "" : " first");
    String byIndex =
        Events.rules(Events.MASK.replace("\"column\": \"phone\"", "\"columnIndex\": 1"));
    return List.of(
        new Change(RULES, add, "(?s)[^\n]*added.*"),
        new Change(byIndex, add, "(?s)[^\n]*(added|failed).*"),
        new Change(RULES, "rename column phone to mobile", "(?s)failed: [^\n]*\"phone\".*"));
  }

  private static Reader reader(Database db, Route route, String rules) throws SQLException {
    // On MySQL a bare name would also match the tables of the other databases.
    Connection connection = route.open(db, rules.replace("events", db.schema() + ".events"));
    String star = route.sql("select * from {events}");
    Reader reader = new Reader(route, connection, connection.prepareStatement(star));
    assertThat(reader.read()).contains(Events.MASKED);
    return reader;
  }

  /** The tables change together, since the driver may take five seconds to see a change. */
  @Test
  void aColumnAddedOrRenamedUnderAnOpenConnectionShowsNoRawValue() throws Exception {
    List<AutoCloseable> opened = new ArrayList<>();
    Map<Reader, String> awaited = new LinkedHashMap<>();
    try {
      for (Engine engine : Engine.withDialect()) {
        for (Change change : changes(engine)) {
          Database db = Events.fill(engine.create(), 100);
          opened.add(db);
          db.execute("delete from events where id > 1", "update events set id = 1000");
          List<Reader> readers = new ArrayList<>();
          for (Route route : Route.values()) {
            readers.add(reader(db, route, change.rules));
          }
          readers.forEach(reader -> opened.add(0, reader.connection));
          readers.forEach(reader -> awaited.put(reader, change.outcome));
          db.execute("alter table events " + change.alter);
          readers.forEach(FaultsTest::readMasked);
        }
      }
      for (Reader reader : awaited.keySet()) {
        Sessions.await(
            reader.route + " to follow " + reader.read(),
            () -> readMasked(reader).matches(awaited.get(reader)));
      }
    } finally {
      for (AutoCloseable each : opened) {
        each.close();
      }
    }
  }

  private static String readMasked(Reader reader) {
    String outcome = reader.read();
    assertThat(outcome).as("%s", reader.route).doesNotContain("13812345678");
    return outcome;
  }
}
