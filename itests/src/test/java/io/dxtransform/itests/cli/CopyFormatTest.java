package io.dxtransform.itests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** What {@code query --format copy} prints, a database loads back as it was. */
class CopyFormatTest {
  private static final String[] TEXTS = {
    null,
    "",
    " ",
    "+55 11 91234-5678",
    "=1+1",
    "\\N",
    "NULL",
    "\\.",
    "a\nb\r\nc\td\\",
    "\"q\", 'q'",
    "\u001b[0m\u2028",
    "张伟😀"
  };

  @Test
  void postgresCopiesItBack() throws Exception {
    try (Database db = Engine.POSTGRES.create();
        Connection connection = db.connect()) {
      db.execute(
          "create table t (s text, b bytea, n numeric default -1.10, f float8 default 0.1::float8 + 0.2, ok boolean default true,"
              + " at timestamptz default now(), a text[] default '{\"a\\\\b\",NULL}', j json default '{\"k\": \"\\n\"}')",
          "create table back (like t)");
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("copy back from stdin", new StringReader(export(db)));
      assertLoadedBack(connection, "select x::text from %s x");
    }
  }

  @Test
  void mariaDbLoadsItBack() throws Exception {
    try (Database db = Engine.MARIADB.create();
        Connection connection = DriverManager.getConnection(db.url() + "&allowLocalInfile=true")) {
      db.execute(
          "create table t (s text default 'a\\0b', b blob, n decimal(5, 2) default -1.10, f double default 0.30000000000000004,"
              + " ok boolean default true, at datetime(6) default now(6)) charset utf8mb4",
          "create table back like t",
          "insert into t values ()");
      connection
          .createStatement()
          .execute(
              "load data local infile '%s' into table back character set utf8mb4 (s, @b, n, f, ok, at) set b = unhex(substr(@b, 3))"
                  .formatted(Project.write("t.txt", export(db))));
      assertLoadedBack(connection, "select hex(s), hex(b), n, f, ok + 0, at from %s");
    }
  }

  private static String export(Database db) throws SQLException {
    try (Connection connection = db.connect();
        PreparedStatement insert =
            connection.prepareStatement("insert into t (s, b) values (?, ?)")) {
      for (String text : TEXTS) {
        insert.setString(1, text);
        insert.setBytes(
            2, text == null ? null : Arrays.copyOf(new byte[] {0, -1, '\\', '\n'}, text.length()));
        insert.execute();
      }
    }
    String rules =
        "--config="
            + Project.write(
                "rules.json",
                "{\"denyByDefault\": true, \"tables\": {\""
                    + db.schema()
                    + ".t\": {\"show\": [\"*\"]}}}");
    return CommandLineTest.run(db, "query", rules, "--format=copy", "select * from t").out();
  }

  private static void assertLoadedBack(Connection connection, String query) throws SQLException {
    assertThat(Rows.of(connection, query.formatted("back")))
        .hasSizeGreaterThanOrEqualTo(TEXTS.length)
        .containsExactlyInAnyOrderElementsOf(Rows.of(connection, query.formatted("t")));
  }
}
