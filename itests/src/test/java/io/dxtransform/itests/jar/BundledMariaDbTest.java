package io.dxtransform.itests.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.PrintRows;
import io.dxtransform.itests.fixture.Project;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** MySQL's and MariaDB's URLs in a host that has neither driver. */
class BundledMariaDbTest {
  private static final String RULES =
      """
      {"tables": {"t": {"transformer": [{"name": "dx_mask", "parameter": {"column": "phone"}}]}}}
      """;
  private static final String PHONE = "select phone from t";
  private static final String CIPHER = "show status like 'ssl_cipher'";

  @Test
  void bothSchemesConnectAndLeaveNoDriverRegistered() throws SQLException {
    try (Database db = Engine.MARIADB_CONNECTOR_J.create()) {
      String url = masked(db);
      String mariaDb = url.replace("jdbc:mysql:", "jdbc:mariadb:");
      // To MariaDB's driver, useSSL would demand TLS, which this server lacks.
      assertThat(jvm().run(ListDrivers.class, url + "&useSSL=true", PHONE, mariaDb, PHONE).lines())
          .containsExactly("****", "****", "io.dxtransform.DxTransformDriver", "none hidden");
    }
  }

  @Test
  void aUrlThatRequiresTlsDoesNotConnectWithoutIt() throws SQLException {
    try (Database db = Engine.MARIADB_CONNECTOR_J.create()) {
      assertThat(jvm().run(PrintRows.class, masked(db) + "&requireSSL=true", PHONE).err())
          .contains("ssl not enabled in the server");
    }
  }

  @Test
  void tlsIsUsedWhereTheServerHasItAndVerifiedOnRequest() throws SQLException {
    assumeTrue(Engine.all().contains(Engine.MYSQL), "MYSQL_HOME is not set");
    try (Database db = Engine.MYSQL.create()) {
      String url = masked(db);
      assertThat(jvm().run(PrintRows.class, url, CIPHER, url + "&useSSL=false", CIPHER).lines())
          .satisfiesExactly(
              line -> assertThat(line).startsWith("Ssl_cipher|TLS_"),
              line -> assertThat(line).isEqualTo("Ssl_cipher|"));
      assertThat(jvm().run(PrintRows.class, url + "&verifyServerCertificate=true", PHONE).err())
          .containsIgnoringCase("certificate");
    }
  }

  private static ChildJvm jvm() {
    return ChildJvm.current().options("-XX:TieredStopAtLevel=1");
  }

  private static String masked(Database db) throws SQLException {
    db.script("create table t (phone varchar(9)); insert into t values ('1234')");
    return db.maskedUrl(Project.write("rules.json", RULES));
  }
}
