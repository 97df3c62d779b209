package io.dxtransform.itests.gateway.clients;

import static io.dxtransform.itests.gateway.clients.Verb.BATCH;
import static io.dxtransform.itests.gateway.clients.Verb.BINARY;
import static io.dxtransform.itests.gateway.clients.Verb.BIND;
import static io.dxtransform.itests.gateway.clients.Verb.CANCEL;
import static io.dxtransform.itests.gateway.clients.Verb.COPY;
import static io.dxtransform.itests.gateway.clients.Verb.EXECUTE;
import static io.dxtransform.itests.gateway.clients.Verb.FETCH;
import static io.dxtransform.itests.gateway.clients.Verb.QUERY;
import static io.dxtransform.itests.gateway.clients.Verb.REFLECT;
import static io.dxtransform.itests.gateway.clients.Verb.RESET;
import static io.dxtransform.itests.gateway.clients.Verb.SCRIPT;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The clients of PostgreSQL that {@code bin/test} installs. */
class PostgresClientsTest {
  private static Shop shop;

  @BeforeAll
  static void start() throws Exception {
    shop = new Shop(Engine.POSTGRES);
  }

  @AfterAll
  static void stop() throws SQLException {
    shop.close();
  }

  static Stream<Named<Client>> clients() {
    return Stream.of(
            new Psql("psql", "psql", Map.of()),
            new PgDump("pg_dump", "pg_dump"),
            new JdbcClient(
                "pgjdbc",
                "postgresql",
                "",
                Set.of(QUERY, EXECUTE, BIND, BINARY, FETCH, COPY, SCRIPT, CANCEL, REFLECT)),
            ScriptClient.python(
                "psycopg2",
                "run_psycopg2.py",
                QUERY,
                EXECUTE,
                BIND,
                FETCH,
                COPY,
                SCRIPT,
                CANCEL,
                RESET),
            ScriptClient.python(
                "psycopg3",
                "run_psycopg3.py",
                QUERY,
                EXECUTE,
                BIND,
                BINARY,
                FETCH,
                COPY,
                BATCH,
                SCRIPT,
                CANCEL),
            ScriptClient.python(
                "asyncpg",
                "run_asyncpg.py",
                QUERY,
                EXECUTE,
                BIND,
                BINARY,
                FETCH,
                COPY,
                BATCH,
                SCRIPT,
                CANCEL,
                RESET),
            ScriptClient.python("SQLAlchemy", "run_sqlalchemy.py", QUERY, BIND, FETCH, REFLECT),
            ScriptClient.python(
                "psqlODBC", "run_odbc.py", QUERY, EXECUTE, BIND, FETCH, SCRIPT, CANCEL, REFLECT),
            ScriptClient.node("node-postgres", "run-pg.js", QUERY, EXECUTE, BIND, FETCH, SCRIPT),
            new ForeignDataWrapper("postgres_fdw", false),
            new ForeignDataWrapper("postgres_fdw with estimates", true))
        .map(client -> Named.of(client.name(), client));
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aClientSeesWhatItSeesOnTheCopy(Client client) throws Exception {
    Comparison.assertSame(shop, client);
  }

  @ParameterizedTest
  @CsvSource({"sql-steps, run in SQL", "column-scripts, are staged", "row-scripts, are staged"})
  void scriptsAreStreamedOrStaged(String rules, String grouping) throws SQLException {
    try (Connection ann = shop.gateway(rules).connect("ann")) {
      assertThat(Rows.of(ann, "explain select * from customers")).contains("route: stream");
      assertThat(Rows.of(ann, "explain select phone, sum(balance) from customers group by 1"))
          .anyMatch(line -> line.contains(grouping));
    }
  }
}
