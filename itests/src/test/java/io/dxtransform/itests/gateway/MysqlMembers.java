package io.dxtransform.itests.gateway;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.fixture.TcpRelay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * A gateway on MariaDB or MySQL. A script drops every member whose id is a multiple of three, and
 * covers the phones. Cards get a mask that SQL can do, and sue sees them raw.
 */
final class MysqlMembers implements AutoCloseable {
  private static final String RULES =
      """
      {"roles": {"support": {"members": ["sue"], "groups": ["cn=support,dc=corp"]}},
       "tables": {
        "members": {"transformer": [{"name": "dx_groovy", "parameter": {"code":
          "if (record.getColumn(0).asLong() % 3 == 0) return null; record.setColumn(2, new StringColumn('中' + record.getColumn(2).asString().length())); record"}}]},
        "cards": {"transformer": [{"name": "dx_mask", "parameter": {"column": "pin"}, "except": ["support"]}]}},
       "audit": {"path": "audit.jsonl"}}
      """;

  private static final String TABLES =
      """
      create table digits (d int);
      insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
      create table members (id int primary key, name varchar(9), phone varchar(12));
      insert into members select 1 + a.d + 10 * b.d + 100 * c.d, 'é', 'SECRET'
        from digits a, digits b, digits c;
      create table cards (
        id int primary key, pin varchar(9) character set latin1, front longblob, back longblob);
      insert into cards values (1, 'SECRET', x'00ff275c', null), (2, 'é', '', '')
      """;

  final Database db;
  final Database reader;
  final TcpRelay path;
  final RunningGateway gateway;

  /** The options are those of {@code serve}. */
  MysqlMembers(Engine engine, String... options) throws IOException, SQLException {
    db = engine.create();
    db.script(TABLES);
    reader = db.newUser(db.name() + ".*");
    path = new TcpRelay(db);
    gateway =
        RunningGateway.on(reader, RULES)
            .sourceUrl(path.url())
            .users("ann", "sue")
            .jvmOptions("-XX:TieredStopAtLevel=1", "-Xmx400m")
            .options(options)
            .start();
  }

  /** Through MariaDB's driver, with options such as {@code &a=b}. */
  Connection connect(String user, String options) throws SQLException {
    return connect("mariadb", user, options);
  }

  /** Through MySQL's driver. */
  Connection connectJ(String options) throws SQLException {
    return connect("mysql", "ann", options);
  }

  private Connection connect(String scheme, String user, String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:%s://localhost:%d/%s?allowPublicKeyRetrieval=true%s"
            .formatted(scheme, gateway.port(), db.name(), options),
        user,
        RunningGateway.PASSWORD);
  }

  /** How many of the source's connections run a statement that holds this text. */
  int running(String text) throws SQLException {
    try (Connection admin = db.connect()) {
      return Rows.of(
              admin,
              "select id from information_schema.processlist where user = '%s' and info like '%%%s%%'"
                  .formatted(reader.user(), text))
          .size();
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    gateway.close();
    path.close();
    db.close();
  }
}
