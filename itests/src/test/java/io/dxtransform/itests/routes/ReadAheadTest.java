package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The cursor through which a long scan of PostgreSQL reads ahead. */
class ReadAheadTest {
  private static final Path RULES =
      Project.write(
          "rules.json",
          """
          {"tables": {"t": {"transformer": [{"name": "dx_mask", "parameter": {"column": "phone"}}]}}}
          """);

  @Test
  @Timeout(60)
  void itHasARandomNameAndStopsAtACancel() throws Exception {
    try (Database db = Engine.POSTGRES.create()) {
      db.execute(
          "create table t as select 'p'::text phone",
          "alter table t enable row level security",
          "create policy slow on t using (pg_sleep(600) is not null)");
      try (Connection masked = db.newUser("t").masked(RULES);
          Connection plain = db.connect();
          Statement statement = masked.createStatement()) {
        masked.setAutoCommit(false);
        statement.setFetchSize(500);
        FutureTask<Boolean> scan = new FutureTask<>(() -> statement.execute("select phone from t"));
        new Thread(scan).start();
        List<String> fetches = List.of();
        while (fetches.isEmpty() && !scan.isDone()) {
          Thread.sleep(10);
          fetches =
              Rows.of(
                  plain,
                  "select query from pg_stat_activity"
                      + " where datname = current_database() and wait_event = 'PgSleep'");
        }
        statement.cancel();
        assertThatThrownBy(scan::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
        assertThat(fetches).singleElement().asString().matches("FETCH .*_\\p{XDigit}{32}");
        masked.rollback();
        assertThat(Rows.of(masked, "select 1")).containsExactly("1");
      }
    }
  }
}
