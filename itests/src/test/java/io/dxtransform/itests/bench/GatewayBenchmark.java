package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.PgBouncer;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** The PostgreSQL gateway in a 256 MB heap, against a direct connection and against PgBouncer. */
class GatewayBenchmark {
  private static final int ROWS = 1_000_000;
  private static final int SESSIONS = 500;
  private static final int CONNECTS = 40;
  private static final int WARM_CONNECTS = 1000;
  private static final String LOOKUP = "select * from people where id = ?";

  private Database db;

  /** A way to the same tables. */
  private record Route(int port, String user, String password, String url, Contender jdbc) {}

  @Test
  void measure() throws SQLException, IOException, InterruptedException {
    db = Engine.POSTGRES.create();
    People.create(db, "people", ROWS, false);
    People.create(db, "copy", ROWS, true);
    Database reader = db.newUser("people", "copy");
    db.execute(
        "vacuum analyze",
        "set password_encryption = 'scram-sha-256'",
        "alter user " + reader.grantee() + " password '" + Database.PASSWORD + "'");
    try (RunningGateway builtIn = gateway(reader, People.BUILT_IN);
        RunningGateway script = gateway(reader, People.GROOVY);
        PgBouncer bouncer = new PgBouncer(reader, 20, "session")) {
      Route direct =
          route(
              URI.create(db.bareUrl().substring("jdbc:".length())).getPort(),
              reader.user(),
              Database.PASSWORD);
      Route pooled = route(bouncer.port(), reader.user(), "");
      Route masked = route(builtIn.port(), "ann", RunningGateway.PASSWORD);
      Route scripted = route(script.port(), "ann", RunningGateway.PASSWORD);
      Contender.Work copy = new Contender.Work(Contender.Style.SCAN, "select * from copy", 1);
      Contender.Work scan = new Contender.Work(Contender.Style.SCAN, "select * from people", 1);
      long sum = direct.jdbc.run(copy, true).sum();
      assertThat(List.of(masked.jdbc.run(scan, true).sum(), scripted.jdbc.run(scan, true).sum()))
          .containsOnly(sum);

      System.out.println("| Work | Direct | PgBouncer | Gateway | Gateway, Groovy |");
      Route[] all = {direct, pooled, masked, scripted};
      report("Scan, fetch size 1,000", route -> route.jdbc.run(scan, false).nanos(), all);
      report("Scan by psql, no fetch size", route -> psql(route, "select * from people"), all);
      report("COPY by psql", route -> psql(route, "copy people to stdout"), all);
      for (int i = 0; i < WARM_CONNECTS && Race.wanted("Connect"); i += CONNECTS) {
        connects(masked);
        connects(scripted);
      }
      report("Connect and first row, 40 times", this::connects, direct, pooled, masked, scripted);

      System.out.println("| Work | PgBouncer | Direct | Gateway | Gateway, Groovy |");
      Route[] byPooler = {pooled, direct, masked, scripted};
      report(
          "10,000 prepared lookups", route -> lookups(route, Contender.Style.PREPARED), byPooler);
      report(
          "10,000 lookups with new literals",
          route -> lookups(route, Contender.Style.STATEMENT),
          byPooler);
      report("pgbench, 8 clients, 24,000 lookups", this::pgbench, byPooler);
      if (Race.wanted("Memory")) {
        slowClient(masked);
        manySessions(masked);
      }
      Stream.of(all).forEach(route -> route.jdbc.close());
    }
  }

  private static RunningGateway gateway(Database reader, String steps) throws IOException {
    return RunningGateway.on(reader, Files.readString(People.rules(steps)))
        .jvmOptions("-Xmx256m", ChildJvm.FULL_SPEED)
        .options("--max-sessions", "520")
        .start();
  }

  private Route route(int port, String user, String password) throws SQLException {
    String url =
        "jdbc:postgresql://127.0.0.1:%d/%s?user=%s&password=%s"
            .formatted(port, db.name(), user, password.replace(' ', '+'));
    return new Route(port, user, password, url, Contender.of(url));
  }

  private interface Timing {
    long nanos(Route route) throws IOException;
  }

  private static void report(String label, Timing timing, Route... routes) throws IOException {
    if (Race.wanted(label)) {
      Map<Contender, Route> byClient =
          Stream.of(routes).collect(Collectors.toMap(Route::jdbc, route -> route));
      Race.print(
          label,
          Race.run(
              client -> timing.nanos(byClient.get(client)),
              Stream.of(routes).map(Route::jdbc).toArray(Contender[]::new)));
    }
  }

  private static long lookups(Route route, Contender.Style style) throws IOException {
    return route.jdbc.run(new Contender.Work(style, LOOKUP, 10_000, ROWS), false).nanos();
  }

  private long connects(Route route) throws IOException {
    long start = System.nanoTime();
    for (int i = 0; i < CONNECTS; i++) {
      try (Connection connection = DriverManager.getConnection(route.url)) {
        assertThat(Rows.of(connection, LOOKUP.replace("?", "7"))).hasSize(1);
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }
    return System.nanoTime() - start;
  }

  private long psql(Route route, String sql) throws IOException {
    return time(route, "psql", "-XAq", "-c", sql);
  }

  private long pgbench(Route route) throws IOException {
    Path script =
        Project.write(
            "lookup.sql",
            "\\set id random(1, " + ROWS + ")\n" + LOOKUP.replace("?", ":id") + ";\n");
    return time(
        route, "pgbench", "-n", "-c", "8", "-j", "2", "-t", "3000", "-f", script.toString());
  }

  private long time(Route route, String... command) throws IOException {
    ProcessBuilder program =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    program
        .environment()
        .putAll(
            Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                "" + route.port,
                "PGUSER",
                route.user,
                "PGPASSWORD",
                route.password,
                "PGDATABASE",
                db.name()));
    long start = System.nanoTime();
    assertThat(program.start().onExit().join().exitValue()).isZero();
    return System.nanoTime() - start;
  }

  /** The client stops for a second after each million rows. */
  private static void slowClient(Route route) throws SQLException {
    try (Connection connection = DriverManager.getConnection(route.url)) {
      CopyOut copy =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("copy (select p.* from people p, generate_series(1, 10)) to stdout");
      long rows = 0;
      while (copy.readFromCopy() != null) {
        if (rows++ % ROWS == 0) {
          LockSupport.parkNanos(1_000_000_000);
        }
      }
      assertThat(rows).isEqualTo(10L * ROWS);
      System.out.println("Memory: " + rows + " rows went to a slow client.");
    }
  }

  /** Each session is left in the middle of a scan. */
  private static void manySessions(Route route) throws SQLException {
    List<ResultSet> scans = new ArrayList<>();
    while (scans.size() < SESSIONS) {
      Connection connection = DriverManager.getConnection(route.url);
      assertThat(Rows.of(connection, "select max(phone) from people where id < 9")).hasSize(1);
      connection.setAutoCommit(false);
      Statement statement = connection.createStatement();
      statement.setFetchSize(1000);
      scans.add(statement.executeQuery("select * from people limit 2000"));
    }
    for (ResultSet scan : scans) {
      assertThat(Rows.of(scan)).hasSize(2000);
      scan.getStatement().getConnection().close();
    }
    System.out.println("Memory: " + scans.size() + " sessions were open at once.");
  }
}
