package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.ServeFixture.MASKED;
import static io.dxtransform.itests.gateway.ServeFixture.RAW;
import static io.dxtransform.itests.gateway.ServeFixture.await;
import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static io.dxtransform.itests.gateway.ServeFixture.metric;
import static io.dxtransform.itests.gateway.ServeFixture.page;
import static io.dxtransform.itests.gateway.ServeFixture.phone;
import static org.assertj.core.api.Assertions.assertThat;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.util.ssl.KeyStoreKeyManager;
import com.unboundid.util.ssl.SSLUtil;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Logins by SCRAM and by LDAP, under TLS, and what the audit log and the metrics keep of them. */
@Timeout(60)
class ServeLoginsTest {
  private static Database db;
  private static Path certificate;
  private static InMemoryDirectoryServer directory;
  private static RunningGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    db = Engine.POSTGRES.create();
    certificate = Commands.certificate("localhost");
    directory = startDirectory(certificate);
    gateway =
        ServeFixture.gatewayOn(ServeFixture.reader(db))
            .users("ann", "sue")
            .options(
                "--tls-cert",
                certificate.toString(),
                "--tls-key",
                Commands.keyOf(certificate).toString())
            .options("--ldap-url", "ldaps://localhost:" + directory.getListenPort())
            .options("--ldap-ca", certificate.toString(), "--ldap-names", "l.*")
            .options("--ldap-bind", "uid={user},dc=corp", "--ldap-group-base", "dc=corp")
            .start();
  }

  static InMemoryDirectoryServer startDirectory(Path certificate) throws Exception {
    String store = certificate + ".p12";
    String export = "openssl pkcs12 -export -passout pass:x -in %s -inkey %s -out %s";
    Commands.run(export.formatted(certificate, Commands.keyOf(certificate), store).split(" "));
    SSLUtil tls =
        new SSLUtil(new KeyStoreKeyManager(store, "x".toCharArray(), "PKCS12", null), null);
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=corp");
    config.setSchema(null);
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPSConfig(
            "ldaps",
            InetAddress.getLoopbackAddress(),
            0,
            tls.createSSLServerSocketFactory(),
            null));
    InMemoryDirectoryServer server = new InMemoryDirectoryServer(config);
    server.add("dn: dc=corp", "dc: corp");
    server.add("dn: uid=lee,dc=corp", "userPassword: " + RunningGateway.PASSWORD);
    server.add("dn: uid=liv,dc=corp", "userPassword: " + RunningGateway.PASSWORD);
    server.add("dn: cn=support,dc=corp", "member: uid=lee,dc=corp");
    server.startListening();
    return server;
  }

  @AfterAll
  static void stop() throws SQLException {
    gateway.close();
    directory.shutDown(true);
    db.close();
  }

  @Test
  void pgjdbcAndPsqlBindTheirLoginToTheChannel() throws Exception {
    assertThat(phone(gateway, "ann", "sslmode=require", "channelBinding=require"))
        .isEqualTo(MASKED);
    String target =
        "host=localhost port=%d dbname=%s user=sue sslmode=verify-full sslrootcert=%s channel_binding=require";
    assertThat(
            Commands.run(
                "psql",
                "-XAt",
                target.formatted(gateway.port(), db.name(), certificate),
                "-c",
                "select phone from people"))
        .isEqualTo(RAW + "\n");
  }

  @Test
  void theCommandThatItPrintsConnects() throws IOException {
    String command = gateway.awaitLog("Connect with:\n +(.*psql .*)").group(1);
    assertThat(Commands.run("sh", "-c", command + " -XAt -c 'select phone from people'"))
        .isEqualTo(MASKED + "\n");
  }

  @Test
  void anLdapGroupGivesItsRoleButOnlyUnderTls() throws SQLException {
    assertThat(phone(gateway, "Lee", "sslmode=require")).isEqualTo(RAW);
    assertThat(phone(gateway, "liv", "sslmode=require")).isEqualTo(MASKED);
    assertThat(failureOf(() -> gateway.connect("lee", "sslmode=disable")).getMessage())
        .contains("needs TLS");
  }

  @Test
  void everyWrongLoginLooksTheSame() {
    for (String name : List.of("ann", "absent", "lee", "lost")) {
      SQLException failure =
          failureOf(
              () -> gateway.connect(name, "sslmode=require", "password=" + Database.PASSWORD));
      assertThat(failure.getSQLState()).isEqualTo("28P01");
      assertThat(failure.getMessage())
          .isEqualTo("FATAL: password authentication failed for user \"" + name + "\"");
    }
  }

  @Test
  void theAuditLogHasEachLoginWithItsStatements() throws Exception {
    Path audit = gateway.file("audit.jsonl");
    Files.writeString(audit, "");
    failureOf(() -> gateway.connect("eve\n\"", "sslmode=require"));
    phone(gateway, "lee", "sslmode=require");

    List<String> lines =
        Files.readAllLines(audit).stream()
            .map(line -> line.replace('"', '\'').replaceFirst("1:\\d+'", "1:PORT'"))
            .toList();
    String lee = "'user':'lee','roles':['support'],'client':'127.0.0.1:PORT',";
    assertThat(lines)
        .filteredOn(line -> line.contains("'login'"))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .endsWith(
                        "'user':'eve\\n\\'','roles':[],'client':'127.0.0.1:PORT','login':'scram','outcome':'refused','sqlState':'28P01'}"),
            line ->
                assertThat(line).endsWith(lee + "'login':'ldap','outcome':'ok','sqlState':null}"));
    assertThat(lines).anyMatch(line -> line.contains(lee + "'sql':'select phone from people'"));
  }

  @Test
  void theMetricsCountSessionsLoginsAndStatements() throws Exception {
    await(() -> metric(gateway, "sessions") == 0);
    long failed = metric(gateway, "logins_total{outcome=\"failed\"}");
    failureOf(() -> gateway.connect("nobody", "sslmode=require"));
    assertThat(metric(gateway, "logins_total{outcome=\"failed\"}")).isEqualTo(failed + 1);

    try (Connection ann = gateway.connect("ann")) {
      long rows = metric(gateway, "rows_total");
      long refused = metric(gateway, "statements_total{outcome=\"refused\"}");
      phone(ann);
      failureOf(() -> Rows.of(ann, "delete from people"));
      await(() -> metric(gateway, "statements_total{outcome=\"refused\"}") == refused + 1);
      assertThat(metric(gateway, "rows_total")).isEqualTo(rows + 1);
      assertThat(metric(gateway, "sessions")).isEqualTo(1);
    }
    assertThat(page(gateway, "/health")).isEqualTo("200 ok\n");
  }
}
