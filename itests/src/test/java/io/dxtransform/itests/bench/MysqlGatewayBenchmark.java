package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.TcpRelay;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** The gateway on MariaDB in a 256 MB heap, against a direct connection and a plain TCP relay. */
class MysqlGatewayBenchmark {
  private static final int ROWS = Integer.getInteger("benchmark.rows", 1_000_000);

  /** The client's driver: {@code mariadb}, or {@code mysql} for Connector/J. */
  private static final String SCHEME = System.getProperty("benchmark.scheme", "mariadb");

  private static final String LOOKUP = "select * from people where id = ?";

  @Test
  void measure() throws SQLException, IOException {
    Database db = Engine.MARIADB.create();
    People.create(db, "people", ROWS, false);
    People.create(db, "copy", ROWS, true);
    Database reader = db.newUser("people", "copy");
    try (TcpRelay relay = new TcpRelay(db);
        RunningGateway gateway =
            RunningGateway.on(reader, Files.readString(People.rules(People.BUILT_IN)))
                .jvmOptions("-Xmx256m", ChildJvm.FULL_SPEED)
                .start()) {
      String options = "&useServerPrepStmts=true&allowPublicKeyRetrieval=true";
      String login = "?user=" + reader.user() + "&password=" + Database.PASSWORD + options;
      String gatewayUrl = gateway.url() + "?user=ann&password=" + RunningGateway.PASSWORD + options;
      System.out.println("| Work | Direct, or the TCP relay for lookups | Gateway |");
      try (Contender direct = client(db.bareUrl() + login);
          Contender relayed = client(relay.url() + login);
          Contender masked = client(gatewayUrl)) {
        race(direct, relayed, masked);
      }
      if (Race.wanted("Memory")) {
        slowClient(gatewayUrl);
      }
    }
  }

  private static Contender client(String url) throws SQLException {
    return Contender.of(url.replace("jdbc:mariadb:", "jdbc:" + SCHEME + ":"));
  }

  private static void race(Contender direct, Contender relayed, Contender masked)
      throws IOException {
    Contender.Work scan = new Contender.Work(Contender.Style.SCAN, "select * from people", 1);
    if (Race.wanted("Scan")) {
      Contender.Work copy = new Contender.Work(Contender.Style.SCAN, "select * from copy", 1);
      assertThat(masked.run(scan, true).sum()).isEqualTo(direct.run(copy, true).sum());
    }
    report("Scan", scan, direct, masked);
    report("5,000 prepared lookups", lookups(Contender.Style.PREPARED), relayed, masked);
    report("5,000 lookups with new literals", lookups(Contender.Style.STATEMENT), relayed, masked);
  }

  private static Contender.Work lookups(Contender.Style style) {
    return new Contender.Work(style, LOOKUP, 5_000, ROWS);
  }

  private static void report(String label, Contender.Work work, Contender... contenders)
      throws IOException {
    if (Race.wanted(label)) {
      Race.print(label, Race.run(client -> client.run(work, false).nanos(), contenders));
    }
  }

  /** The client stops for half a second after each million rows. */
  private static void slowClient(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(1000);
      ResultSet result =
          statement.executeQuery(
              "select p.* from people p, (select id from copy where id <= 10) ten");
      long rows = 0;
      while (result.next()) {
        if (rows++ % ROWS == 0) {
          LockSupport.parkNanos(500_000_000);
        }
      }
      assertThat(rows).isEqualTo(10L * ROWS);
      System.out.println("Memory: " + rows + " rows went to a slow client.");
    }
  }
}
