package io.dxtransform.itests.gateway.clients;

import static io.dxtransform.itests.gateway.clients.Verb.BINARY;
import static io.dxtransform.itests.gateway.clients.Verb.FETCH;
import static io.dxtransform.itests.gateway.clients.Verb.QUERY;
import static io.dxtransform.itests.gateway.clients.Verb.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.gateway.Commands;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The clients of PostgreSQL that run only where a variable names their install. */
class OptionalPostgresClientsTest {
  /** Both of its tests use one folder, since setting it up is slow. */
  private static final Map<String, String> SUPERSET =
      Map.of("SUPERSET_HOME", Project.scratch().toString());

  private static Shop shop;

  /** Starts on first use, so that skipped tests cost nothing. Clients choose whether to use TLS. */
  private static Shop shop() throws IOException, SQLException {
    if (shop == null) {
      Path chain = Commands.certificate("localhost");
      shop =
          new Shop(
              Engine.POSTGRES,
              "--tls-cert",
              chain.toString(),
              "--tls-key",
              Commands.keyOf(chain).toString());
    }
    return shop;
  }

  @AfterAll
  static void stop() throws SQLException {
    if (shop != null) {
      shop.close();
    }
  }

  private static Path python(String variable) {
    return Programs.home(variable).resolve("bin/python");
  }

  @Test
  void psql18WithDirectTlsAndProtocol32() throws Exception {
    String psql = Programs.home("PSQL_HOME").resolve("bin/psql").toString();
    Map<String, String> newest =
        Map.of(
            "PGSSLMODE", "require",
            "PGSSLNEGOTIATION", "direct",
            "PGCHANNELBINDING", "require",
            "PGMAXPROTOCOLVERSION", "3.2");
    Comparison.assertSame(
        shop(), new Psql("psql 18", psql, Map.of()), new Psql("psql 18", psql, newest));
  }

  @Test
  void pgDump18() throws Exception {
    Client client = new PgDump("pg_dump 18", Programs.home("PSQL_HOME") + "/bin/pg_dump");
    Comparison.assertSame(shop(), client);
  }

  @Test
  void pandas() throws Exception {
    Client client =
        ScriptClient.python(
            python("PANDAS_HOME"), "pandas", "run_pandas.py", QUERY, FETCH, REFLECT);
    Comparison.assertSame(shop(), client);
  }

  @Test
  void adbc() throws Exception {
    Client client =
        ScriptClient.python(python("PANDAS_HOME"), "ADBC", "run_adbc.py", QUERY, BINARY, REFLECT);
    Comparison.assertSame(shop(), client);
  }

  @Test
  void connectorX() throws Exception {
    Client client =
        ScriptClient.python(
            python("CONNECTORX_HOME"), "ConnectorX", "run_connectorx.py", QUERY, FETCH);
    Comparison.assertSame(shop(), client);
  }

  @Test
  void supersetsSqlLab() throws Exception {
    Client client =
        ScriptClient.python(
                python("SUPERSET_INSTALL"), "Superset", "run_superset.py", QUERY, REFLECT)
            .with(SUPERSET);
    Comparison.assertSame(shop(), client);
  }

  @Test
  void supersetDrawsAChartOfMaskedValuesInChromium() throws Exception {
    List<String> command =
        List.of(
            python("SUPERSET_INSTALL").toString(),
            "-B",
            Programs.resource("python/superset_chart.py").toString(),
            Project.file("itests/target/superset.png").toString());
    String rows =
        Programs.run(
            command,
            SUPERSET,
            new ObjectMapper().writeValueAsString(shop().through("column-scripts")));
    assertThat(rows).contains("131****0018").doesNotContain("7777");
  }
}
