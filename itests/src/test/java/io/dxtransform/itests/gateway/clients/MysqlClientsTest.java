package io.dxtransform.itests.gateway.clients;

import static io.dxtransform.itests.gateway.clients.Verb.BINARY;
import static io.dxtransform.itests.gateway.clients.Verb.BIND;
import static io.dxtransform.itests.gateway.clients.Verb.CANCEL;
import static io.dxtransform.itests.gateway.clients.Verb.EXECUTE;
import static io.dxtransform.itests.gateway.clients.Verb.FETCH;
import static io.dxtransform.itests.gateway.clients.Verb.QUERY;
import static io.dxtransform.itests.gateway.clients.Verb.REFLECT;
import static io.dxtransform.itests.gateway.clients.Verb.RESET;
import static io.dxtransform.itests.gateway.clients.Verb.SCRIPT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The clients of MySQL and MariaDB. MySQL's own programs come from {@code MYSQL_CLIENT_HOME}. */
@ParameterizedClass
@MethodSource(Engine.MYSQL_SERVERS)
class MysqlClientsTest {
  private static final String OPTIONS = "allowPublicKeyRetrieval=true&allowMultiQueries=true";
  private static final String PREPARING = OPTIONS + "&useServerPrepStmts=true&useCursorFetch=true";
  private static final Set<Verb> AS_TEXT = Set.of(QUERY, EXECUTE, BIND, FETCH, SCRIPT, REFLECT);
  private static final Set<Verb> IN_BINARY = Set.of(BIND, BINARY, FETCH);
  private static final MysqlDump DUMP = MysqlDump.of("mariadb-dump", "mariadb-dump");
  private static Shop shop;

  @Parameter Engine engine;

  @BeforeParameterizedClassInvocation
  static void start(Engine engine) throws Exception {
    shop = new Shop(engine);
  }

  @AfterParameterizedClassInvocation
  static void stop() throws SQLException {
    shop.close();
  }

  static Stream<Named<Client>> clients() throws Exception {
    Driver old = OldConnectorJ.load();
    return Stream.of(
            MysqlShell.of("mariadb", "mariadb", "--default-character-set=utf8mb4"),
            MysqlShell.mycli(),
            DUMP,
            new JdbcClient("MariaDB Connector/J", "mariadb", OPTIONS, AS_TEXT),
            new JdbcClient("MariaDB Connector/J, binary", "mariadb", PREPARING, IN_BINARY),
            new JdbcClient("Connector/J 8", "mysql", OPTIONS, AS_TEXT),
            new JdbcClient(
                "Connector/J 8 in GBK",
                "mysql",
                OPTIONS + "&characterEncoding=GBK&characterSetResults=GBK",
                Set.of(QUERY, BIND)),
            new JdbcClient("Connector/J 8, binary", "mysql", PREPARING, IN_BINARY),
            new JdbcClient("Connector/J 5.1", "mysql", OPTIONS + "&useSSL=false", AS_TEXT, old),
            new JdbcClient(
                "Connector/J 5.1, binary", "mysql", PREPARING + "&useSSL=false", IN_BINARY, old),
            ScriptClient.python(
                "PyMySQL", "run_pymysql.py", QUERY, EXECUTE, BIND, FETCH, SCRIPT, CANCEL),
            ScriptClient.node(
                "mysql2", "run-mysql2.js", QUERY, EXECUTE, BIND, BINARY, SCRIPT, RESET))
        .map(client -> Named.of(client.name(), client));
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aClientSeesWhatItSeesOnTheCopy(Client client) throws Exception {
    // It asks for variables that MySQL has dropped, with or without the gateway.
    assumeFalse(engine == Engine.MYSQL && client.name().contains("5.1"));
    // There its column listing has a DECIMAL for the copy's BIGINT, with the same values.
    assumeFalse(engine == Engine.MYSQL && client.name().equals("MariaDB Connector/J"));
    Comparison.assertSame(shop, client);
  }

  @Test
  void mysqlsOwnProgramsSeeWhatTheySeeOnTheCopy() throws Exception {
    Path bin = Programs.home("MYSQL_CLIENT_HOME").resolve("bin");
    // This shell lacks mysql_native_password, which MariaDB asks for when it reads the copy.
    assumeTrue(engine == Engine.MYSQL);
    String key = "--get-server-public-key";
    Comparison.assertSame(shop, MysqlShell.of("mysql", bin + "/mysql", key, "--commands"));
    Comparison.assertSame(
        shop,
        MysqlDump.of(
            "mysqldump",
            bin + "/mysqldump",
            key,
            "--column-statistics=0",
            "--set-gtid-purged=OFF"));
  }

  @Test
  void aDumpRestoresToTheCopy() throws Exception {
    try (Database restored = engine.create()) {
      String dump = DUMP.dump(shop.through("row-scripts"), "--hex-blob");
      Programs.run(
          Endpoint.of(restored).withMysqlOptions(List.of("mariadb", "--no-defaults")),
          Map.of(),
          new String(dump.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
      Client reader = new JdbcClient("reader", "mariadb", OPTIONS, Set.of(QUERY));
      // SHOW prints the database's name and the user's rights.
      List<ClientCase> reads =
          shop.cases().stream()
              .filter(each -> each.suits(reader) && !each.name().contains("SHOW"))
              .toList();
      assertThat(reader.run(Endpoint.of(restored), reads))
          .isEqualTo(reader.run(shop.copy(), reads));
    }
  }
}
