package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Logins by caching_sha2_password, with and without TLS, against the users file and LDAP. */
@Timeout(60)
class MysqlLoginsTest {
  private static final String PIN = "select pin from cards where id = 1";
  private static InMemoryDirectoryServer directory;
  private static MysqlMembers shop;
  private static String verified;

  @BeforeAll
  static void start() throws Exception {
    Path certificate = Commands.certificate("localhost");
    directory = ServeLoginsTest.startDirectory(certificate);
    verified = "&sslMode=verify-full&serverSslCert=" + certificate;
    String options =
        "--tls-cert %1$s --tls-key %2$s --ldap-url ldaps://localhost:%3$d --ldap-ca %1$s --ldap-names l.*"
            + " --ldap-bind uid={user},dc=corp --ldap-group-base dc=corp";
    shop =
        new MysqlMembers(
            Engine.MARIADB,
            options
                .formatted(certificate, Commands.keyOf(certificate), directory.getListenPort())
                .split(" "));
  }

  @AfterAll
  static void stop() throws Exception {
    shop.close();
    directory.shutDown(true);
  }

  private static String pin(String user, String options) throws SQLException {
    try (Connection connection = shop.connect(user, options)) {
      return Rows.of(connection, PIN).get(0);
    }
  }

  @Test
  void theFirstLoginNeedsTlsOrTheKeyAndLaterOnesNeither() throws SQLException {
    String neither = "&allowPublicKeyRetrieval=false";
    assertThat(failureOf(() -> pin("sue", neither)).getMessage()).contains("RSA");
    assertThat(pin("sue", "")).isEqualTo("SECRET");
    assertThat(pin("sue", neither)).isEqualTo("SECRET");
  }

  @Test
  void bothDriversAndTheCommandThatItPrintsConnectUnderTls() throws Exception {
    assertThat(pin("ann", verified)).isEqualTo("******");
    try (Connection j = shop.connectJ("&sslMode=REQUIRED")) {
      assertThat(Rows.of(j, PIN)).containsExactly("******");
    }
    String command =
        shop.gateway
            .awaitLog("Connect with:\n +(mariadb .*)")
            .group(1)
            .replace(" -p ", " '-p" + RunningGateway.PASSWORD + "' ");
    assertThat(Commands.run("sh", "-c", command + " -Ne '" + PIN + "'")).isEqualTo("******\n");
  }

  @Test
  void anLdapGroupGivesItsRoleButOnlyUnderTls() throws SQLException {
    assertThat(List.of(pin("lee", verified), pin("liv", verified)))
        .containsExactly("SECRET", "******");
    assertThat(failureOf(() -> pin("lee", "")).getMessage()).contains("needs TLS");
  }

  @Test
  void anUnknownUserLooksLikeAWrongPassword() throws Exception {
    assertThat(pin("ann", "")).isEqualTo("******");
    for (String user : List.of("ann", "nobody")) {
      for (String password : List.of("password=wrong", "password=")) {
        SQLException failure = failureOf(() -> shop.gateway.connect(user, password));
        assertThat(failure.getErrorCode() + " " + failure.getSQLState()).isEqualTo("1045 28000");
        assertThat(failure.getMessage())
            .endsWith("password authentication failed for user \"" + user + "\"");
      }
    }
  }

  @Test
  void aRemovedUserLosesTheSessionAndTheCachedDigest() throws Exception {
    Path users = shop.gateway.file("users.json");
    Files.writeString(users, RunningGateway.usersFile(List.of("ann", "sue", "tom")));
    try (Connection tom = shop.connect("tom", "")) {
      Files.writeString(users, RunningGateway.usersFile(List.of("ann", "sue")));
      assertThat(failureOf(() -> pin("tom", "")).getErrorCode()).isEqualTo(1045);
      assertThat(failureOf(() -> Rows.of(tom, PIN)).getMessage()).contains("removed");
    }
  }

  @Test
  void itDoesNotStartOnASuperusersLogin() {
    assertThatThrownBy(() -> RunningGateway.on(shop.db, "{\"tables\": {}}").start())
        .hasMessageContaining("GRANT SELECT, SHOW VIEW ON `" + shop.db.name() + "`.* TO reader");
  }
}
