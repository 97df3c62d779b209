package io.dxtransform.itests.gateway.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** A gateway in a small heap, on {@link People} under the script, for the users ann and bob. */
abstract class WithScriptedGateway {
  private static final List<String> WORKS = List.of("T phone:1043", "D ***1", "C SELECT 1", "Z I");

  static Database db;
  static Database reader;
  static RunningGateway gateway;

  @BeforeAll
  static void start() throws IOException, SQLException {
    db = Engine.POSTGRES.create();
    reader = People.create(db);
    db.script(
        """
        create role helper; grant helper to %s;
        create function peek(c refcursor) returns text language plpgsql as $$declare r record; begin fetch c into r; return r::text; end$$;
        create function first_phone() returns text language sql as 'select phone from people where id = 1';
        create domain checked as text check (value::int > first_phone()::int)
        """
            .formatted(reader.grantee()));
    gateway =
        RunningGateway.on(reader, People.rules(People.SCRIPT))
            .users("ann", "bob")
            .jvmOptions("-Xmx96m")
            .start();
  }

  @AfterAll
  static void stop() throws SQLException {
    gateway.close();
    db.execute("drop role helper");
    db.close();
    assertThat(gateway.log()).doesNotContain("Exception", "OutOfMemory", "SECRET");
  }

  static WireClient connect(String user) throws IOException {
    return WireClient.to(gateway, db, user);
  }

  static void assertWorks(WireClient client) throws IOException {
    assertThat(client.query("select phone from people where id = 1")).isEqualTo(WORKS);
  }

  /**
   * Waits until some of the gateway's connections to the source meet a condition, or until none
   * does.
   */
  static void awaitSource(String condition, boolean running) throws SQLException {
    String sql =
        "select 1 from pg_stat_activity where usename = '%s' and %s"
            .formatted(reader.user(), condition);
    try (Connection admin = db.connect()) {
      for (int tries = 0; Rows.of(admin, sql).isEmpty() == running; tries++) {
        assertThat(tries).as("waits for the source").isLessThan(3000);
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
