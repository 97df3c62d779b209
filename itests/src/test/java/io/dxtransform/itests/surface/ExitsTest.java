package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No method of any JDBC object leads to a raw value, a hidden row or the real driver. */
class ExitsTest {
  /** Raw text, in clear and in hex, a raw number and the password. */
  private static final Pattern SECRET =
      Pattern.compile("RAWV|52415756|987654321|" + Database.PASSWORD);

  private static final List<String> NAMES =
      List.of("people", "PEOPLE", "phone", "pin", "state", "people.pin", "people.phone");

  private static final String RULES =
      """
      "tables": {"people": {"transformer": [
        {"name": "dx_filter", "parameter": {"column": "state", "paras": ["=", "gone"]}},
        {"name": "dx_substr", "parameter": {"column": "pin", "paras": [7, 1]}},
        {"name": "dx_replace", "parameter": {"column": "phone", "paras": [0, 4, "****"]}},
        {"name": "dx_bucket", "parameter": {"column": "pay", "paras": [1000]}},
        {"name": "dx_digest", "parameter": {"column": "notes", "paras": ["md5", "toLowerCase"]}},
        {"name": "dx_const", "parameter": {"column": "scan", "paras": [null]}},
        {"name": "dx_hide", "parameter": {"column": "pin"}}
      ]}}, "dirtyLog": {"path": "dirty.jsonl", "warn": true}
      """;

  /** Rows 2 and 5 are filtered and row 3 is dirty, so the real cursor stops on hidden rows. */
  private static Database people(Engine engine) throws SQLException {
    boolean postgres = engine == Engine.POSTGRES;
    String text = engine == Engine.H2 ? "clob" : "text";
    String bytes = postgres ? "bytea" : "blob";
    String raw = postgres ? "'RAWV'" : "x'52415756'";
    boolean arrays = postgres || engine == Engine.H2;
    Database db = engine.create();
    db.script(
        """
        create table people (id int primary key, name varchar(20), phone varchar(20),
          state varchar(20), pin varchar(20), pay int, notes %1$s, scan %2$s, story %1$s,
          photo %2$s, tags %3$s, doc %4$s);
        insert into people (id, name, state, pin) values (1, 'Ann', 'here', 'RAWV 1234'),
          (2, 'RAWV Bo', 'gone', 'RAWV 1234'), (3, 'RAWV Cy', 'RAWV here', 'RAWV'),
          (4, 'Di', 'here', 'RAWV 1234'), (5, 'RAWV Ed', 'gone', 'RAWV 1234');
        update people set phone = 'RAWV-55', pay = 987654321, notes = 'RAWV', scan = %5$s,
          story = name, photo = %6$s, tags = %7$s, doc = '<a/>';
        create table plain as select id, name, story, photo, tags, doc from people where id = 1
        """
            .formatted(
                text,
                bytes,
                arrays ? "varchar(20) array" : text,
                postgres ? "xml" : text,
                raw,
                postgres ? "'a'" : "x'61'",
                arrays ? "array[name]" : "name"));
    return db;
  }

  private static Walk walk(Database db, String sql) throws SQLException {
    try (Connection bare = db.connect();
        Statement statement = bare.createStatement();
        ResultSet result = statement.executeQuery("select 1")) {
      return new Walk(
          SECRET, sql, NAMES, List.of(bare.getClass(), statement.getClass(), result.getClass()));
    }
  }

  private static Walk walkResult(
      Database db, Connection connection, String sql, int type, int maxRows) throws SQLException {
    Walk walk = walk(db, sql);
    try (Statement statement = connection.createStatement(type, ResultSet.CONCUR_UPDATABLE)) {
      walk.spare(statement);
      statement.setMaxRows(maxRows);
      walk.start("executeQuery", statement.executeQuery(sql));
    } catch (SQLException e) {
      walk.start("executeQuery", e);
    }
    return walk;
  }

  private static void assertClean(Walk walk) {
    assertThat(walk.secrets).isEmpty();
    assertThat(walk.realObjects).isEmpty();
    assertThat(walk.crashes).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(Route.EACH)
  void noMethodLeadsOut(Engine engine, Route route) throws SQLException {
    try (Database db = people(engine);
        Connection connection = route.open(db, RULES)) {
      String sql = route.sql("select * from {people} order by id");
      assertThat(Rows.of(connection, "explain " + sql)).first().isEqualTo(route.planned());
      assertThat(Rows.of(connection, sql)).hasSize(2);
      Walk walk = walk(db, sql);
      walk.start("connect", connection);
      assertClean(walk);
      assertThat(List.of("Ann", "Di", "****-55", "987654000")).allMatch(walk.texts::contains);
      for (Class<?> api : Walk.INTERFACES.subList(0, 8)) {
        assertThat(walk.called).containsAll(Calls.methodsOf(api));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Route.EACH)
  void noResultLeadsOutAtALimitOrAfterAFailure(Engine engine, Route route) throws SQLException {
    try (Database db = people(engine);
        Connection connection = route.open(db, RULES);
        Connection strict = route.open(db, RULES + ", \"errorLimit\": {\"record\": 0}")) {
      String sql = route.sql("select name, phone from {people} order by id");
      int forward = ResultSet.TYPE_FORWARD_ONLY;
      for (Walk walk :
          List.of(
              walkResult(db, connection, sql + " limit 1 offset 1", forward, 0),
              walkResult(db, connection, sql, forward, 1),
              walkResult(db, connection, sql, ResultSet.TYPE_SCROLL_SENSITIVE, 0))) {
        assertClean(walk);
        assertThat(walk.texts).contains("****-55");
      }
      Walk failed = walkResult(db, strict, sql, forward, 0);
      assertClean(failed);
      assertThat(failed.texts).anyMatch(text -> text.contains("errorLimit")).doesNotContain("Di");
      for (String column : List.of("phone", "name")) {
        String cast =
            "select id from {people} where id > 1 and cast(" + column + " as decimal) = 1";
        assertClean(walkResult(db, connection, route.sql(cast), forward, 0));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.ALL)
  void noMethodLeadsOutOfAnUnprotectedTable(Engine engine) throws SQLException {
    try (Database db = people(engine);
        Connection connection = Route.STREAM.open(db, RULES)) {
      Walk walk = walk(db, "select * from plain");
      walk.start("connect", connection);
      assertClean(walk);
      assertThat(walk.texts).contains("Ann");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void generatedKeysDoNotLeadOut(Engine engine) throws SQLException {
    try (Database db = people(engine);
        Connection connection = Route.STREAM.open(db, RULES + ", \"allowWrites\": true");
        Statement statement = connection.createStatement()) {
      String key = engine == Engine.POSTGRES ? "serial" : "int auto_increment";
      db.execute("create table visits (id " + key + " primary key, phone varchar(20))");
      assertThatThrownBy(
              () -> statement.execute("update people set id = id", new String[] {"phone"}))
          .hasFieldOrPropertyWithValue("SQLState", "42501");
      Walk walk = walk(db, "insert into visits (phone) values ('none')");
      statement.execute(
          "insert into visits (phone) values ('none')", Statement.RETURN_GENERATED_KEYS);
      assertThat(Rows.of(statement.getGeneratedKeys())).singleElement().asString().startsWith("1");
      walk.start("connect", connection);
      assertClean(walk);
    }
  }

  @Test
  void theWalkFindsSecretsAndRealObjectsOnTheBareDriver() throws SQLException {
    try (Database db = people(Engine.POSTGRES);
        Connection bare = db.connect()) {
      Walk walk = walk(db, "select * from people order by id");
      walk.start("connect", bare);
      assertThat(String.join("\n", walk.secrets))
          .contains("RAWV-55", "987654321", "RAWV Bo", "PSQLException", "DatabaseMetaData.getURL");
      assertThat(String.join("\n", walk.realObjects))
          .contains("Connection.unwrap", "ResultSet.getStatement", "Statement.getConnection")
          .contains("DatabaseMetaData.getColumns", "Array.getResultSet", "PgSQLXML");
    }
  }
}
