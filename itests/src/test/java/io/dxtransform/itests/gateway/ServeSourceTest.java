package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.ServeFixture.MASKED;
import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static io.dxtransform.itests.gateway.ServeFixture.page;
import static io.dxtransform.itests.gateway.ServeFixture.phone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.fixture.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Towards a source that wants TLS and SCRAM, and that then goes away. */
@Timeout(120)
class ServeSourceTest {
  @Test
  void theUrlsTlsSettingsHoldAndAFailureShowsNothingOfTheSource() throws Exception {
    Path certificate = Commands.certificate("localhost");
    try (Server server = Server.privatePostgres()) {
      Database db = server.database();
      Database reader = ServeFixture.reader(db);
      db.execute(
          "set password_encryption = 'scram-sha-256'",
          "alter role " + reader.user() + " password '" + Database.PASSWORD + "'",
          "copy (select regexp_split_to_table('"
              + Files.readString(certificate)
              + Files.readString(Commands.keyOf(certificate))
              + "', '\n')) to program 'umask 077; tee server.crt > server.key'",
          "alter system set ssl = on",
          "select pg_reload_conf()");
      String options = "?sslmode=verify-full&channelBinding=require&sslrootcert=" + certificate;
      String byName = reader.bareUrl().replace("127.0.0.1", "localhost");

      assertThatThrownBy(
              () -> ServeFixture.gatewayOn(reader).sourceUrl(reader.bareUrl() + options).start())
          .hasMessageContaining("The hostname 127.0.0.1 could not be verified");

      try (RunningGateway gateway =
              ServeFixture.gatewayOn(reader).sourceUrl(byName + options).start();
          Connection ann = gateway.connect("ann");
          Connection owner = db.connect()) {
        assertThat(phone(ann)).isEqualTo(MASKED);
        assertThat(
                Rows.of(
                    owner,
                    "select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where usename = '"
                        + reader.user()
                        + "'"))
            .containsExactly("t");

        db.execute("alter role " + reader.user() + " nologin");
        assertNoSource(gateway);
        gateway.awaitLog("cannot connect to the source: .*" + reader.user());
        server.kill();
        assertNoSource(gateway);
        assertThat(page(gateway, "/health")).isEqualTo("503 the source does not answer\n");
      }
    }
  }

  private static void assertNoSource(RunningGateway gateway) {
    SQLException failure = failureOf(() -> gateway.connect("ann"));
    assertThat(failure.getSQLState()).isEqualTo("08006");
    assertThat(failure.getMessage())
        .isEqualTo("FATAL: The gateway cannot connect to its source. Its log says why.");
  }
}
