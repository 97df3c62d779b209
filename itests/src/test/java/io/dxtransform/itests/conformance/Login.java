package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.SQLException;

/**
 * The rights of the driver's user, who owns nothing and can write nothing. PostgreSQL and H2 show
 * definitions to everyone, so only on MySQL and MariaDB is there a reason to grant more than
 * SELECT.
 */
enum Login {
  SELECT_ONLY,
  /** May call routines, but not read their bodies. */
  WITH_EXECUTE,
  /** May also read the definitions of views and routines. */
  WITH_DEFINITIONS;

  static Login of(Engine engine, long seed) {
    if (!engine.isMySqlFamily() || seed % 4 == 1) {
      return SELECT_ONLY;
    }
    return seed % 4 == 3 ? WITH_EXECUTE : WITH_DEFINITIONS;
  }

  static Login seeingDefinitions(Engine engine) {
    return engine.isMySqlFamily() ? WITH_DEFINITIONS : SELECT_ONLY;
  }

  boolean seesDefinitions(Engine engine) {
    return !engine.isMySqlFamily() || this == WITH_DEFINITIONS;
  }

  /** Makes the user, with rights that hold for the tables and views that are made from now on. */
  Database create(Database db) throws SQLException {
    Database reader = db.newUser();
    String to = " to " + reader.grantee();
    String all = " on " + db.name() + ".*";
    switch (db.engine()) {
      case POSTGRES ->
          db.execute(
              "revoke temporary on database " + db.name() + " from public",
              "alter default privileges grant usage on schemas" + to,
              "alter default privileges grant select on tables" + to);
      case H2 -> db.execute("grant select on schema public" + to);
      default ->
          db.execute(
              "grant select" + (this == SELECT_ONLY ? "" : ", execute") + all + to,
              "revoke create temporary tables" + all + " from " + reader.grantee());
    }
    if (this == WITH_DEFINITIONS) {
      String bodies = db.engine() == Engine.MYSQL ? "show_routine on *.*" : "select on mysql.proc";
      db.execute("grant show view" + all + to, "grant " + bodies + to);
    }
    return reader;
  }
}
