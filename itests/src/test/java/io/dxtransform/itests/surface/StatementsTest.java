package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.lang.reflect.Method;
import java.sql.BatchUpdateException;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A statement's settings, its cursor and its metadata apply to the transformed rows. */
class StatementsTest {
  private static final String RULES = Accounts.RULES.formatted("");
  private static final String PHONES = "select id, phone from {accounts} order by id";
  private static final List<String> ROWS = List.of("1|张**😀5", "3|null", "4|1**01");

  /** SQLite's driver reads no dates written as text, so it takes no part here. */
  static List<Object[]> routes() {
    List<Object[]> all = new ArrayList<>();
    Engine.withDialect()
        .forEach(
            engine -> Route.on(engine).forEach(route -> all.add(new Object[] {engine, route})));
    return all;
  }

  @ParameterizedTest
  @MethodSource("routes")
  void settingsCountAndCutAfterTheChain(Engine engine, Route route) throws SQLException {
    try (Database db = Accounts.raw(engine);
        Connection connection = route.open(db, RULES);
        PreparedStatement statement = connection.prepareStatement(route.sql(PHONES))) {
      for (boolean autoCommit : new boolean[] {true, false}) {
        connection.setAutoCommit(autoCommit);
        for (int maxRows : new int[] {2, 0, 1, 3, 9}) {
          for (int fetchSize : new int[] {0, 1, 100}) {
            statement.setMaxRows(maxRows);
            statement.setFetchSize(fetchSize);
            assertThat(Rows.of(statement.executeQuery()))
                .isEqualTo(ROWS.subList(0, maxRows == 0 ? 3 : Math.min(maxRows, 3)));
          }
        }
      }
      statement.setMaxFieldSize(2);
      assertThat(Rows.of(statement.executeQuery())).containsExactly("1|张*", "3|null", "4|1*");
      statement.setMaxFieldSize(4);
      assertThat(Rows.of(statement.executeQuery())).first().isEqualTo("1|张**😀");
    }
  }

  @ParameterizedTest
  @MethodSource("routes")
  void theCursorScrollsAsOnTheCopy(Engine engine, Route route) throws Exception {
    try (Database db = Accounts.raw(engine);
        Database copy = Accounts.copy(Engine.POSTGRES);
        Connection bare = copy.connect();
        Connection masked = route.open(db, RULES)) {
      for (String rest : List.of("order by id", "order by id limit 2", "where id = 2")) {
        String sql = "select id, phone from {accounts} " + rest;
        assertThat(wander(masked, route.sql(sql))).isEqualTo(wander(bare, Route.STREAM.sql(sql)));
      }
    }
  }

  /** Makes the same random moves on any connection, and tells where each one led. */
  private static List<String> wander(Connection connection, String sql) throws Exception {
    List<Method> moves =
        methods("next|previous|first|last|absolute|relative|beforeFirst|afterLast");
    List<Method> questions = methods("getRow|is(BeforeFirst|First|Last|AfterLast)");
    List<String> trail = new ArrayList<>();
    Random random = new Random(1);
    try (Statement statement =
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        ResultSet result = statement.executeQuery(sql)) {
      for (int i = 0; i < 300; i++) {
        Method move = moves.get(random.nextInt(moves.size()));
        int by = random.nextInt(11) - 5;
        Object found = Calls.call(move, result, by);
        Method question = questions.get(random.nextInt(questions.size()));
        String cell = Boolean.TRUE.equals(found) ? result.getString(2) : "";
        trail.add(
            "%s %d %s, %s %s %s"
                .formatted(
                    move.getName(), by, found, question.getName(), question.invoke(result), cell));
      }
    }
    return trail;
  }

  private static List<Method> methods(String names) {
    return Calls.methodsOf(ResultSet.class).stream()
        .filter(method -> method.getName().matches(names))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("routes")
  void metadataTellsTheCopysTypesBeforeAndAfterExecution(Engine engine, Route route)
      throws Exception {
    String hashed =
        Accounts.SCRIPTS
            + ", {\"name\": \"dx_digest\", \"parameter\": {\"column\": \"big\", \"paras\": [\"md5\", \"toLowerCase\"]}}";
    String sql = "select * from {accounts} where id > ? order by id";
    try (Database db = Accounts.raw(engine);
        Database copy = Accounts.copy(engine);
        Connection bare = copy.connect();
        Connection masked = route.open(db, Accounts.RULES.formatted(hashed));
        PreparedStatement statement = masked.prepareStatement(route.sql(sql))) {
      copy.execute(
          "alter table accounts "
              + (engine.isMySqlFamily() ? "modify big" : "alter big set data type")
              + " varchar(32)");
      List<String> expected =
          describe(bare.createStatement().executeQuery("select * from accounts").getMetaData());
      List<String> before = describe(statement.getMetaData());
      assertThat(statement.getParameterMetaData().getParameterCount()).isOne();
      statement.setInt(1, 0);
      ResultSet result = statement.executeQuery();
      ResultSetMetaData metaData = result.getMetaData();
      assertThat(describe(metaData)).isEqualTo(before);
      assertThat(metaData.getPrecision(result.findColumn("big"))).isGreaterThanOrEqualTo(32);
      assertThat(result.next()).isTrue();
      for (int i = 1; i <= metaData.getColumnCount(); i++) {
        // MariaDB's driver calls an array "byte[]".
        String promised = metaData.getColumnClassName(i).replace("byte[]", "[B");
        assertThat(result.getObject(i)).as(before.get(i - 1)).isInstanceOf(Class.forName(promised));
      }
      // Calcite has one type for all kinds of truth value and of bytes.
      int columns = route == Route.CALCITE ? 10 : expected.size();
      assertThat(before.subList(0, columns)).isEqualTo(expected.subList(0, columns));
    }
  }

  private static List<String> describe(ResultSetMetaData metaData) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= metaData.getColumnCount(); i++) {
      int type = metaData.getColumnType(i);
      boolean decimal = type == Types.NUMERIC || type == Types.DECIMAL;
      String shown = decimal ? metaData.getPrecision(i) + "," + metaData.getScale(i) : "" + type;
      columns.add(metaData.getColumnLabel(i).toLowerCase(Locale.ROOT) + " " + shown);
    }
    return columns;
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void aBatchWritesOnlyWhereTheRulesAllow(Engine engine) throws SQLException {
    try (Database db = Accounts.raw(engine)) {
      db.execute("create table notes (id int, seen timestamp null)");
      try (Connection reader = Route.STREAM.open(db, RULES);
          Statement statement = reader.createStatement()) {
        statement.addBatch("insert into notes (id) values (0)");
        assertThatThrownBy(statement::executeBatch)
            .hasFieldOrPropertyWithValue("SQLState", "42501");
      }
      try (Connection writer = Route.STREAM.open(db, RULES + ", \"allowWrites\": true");
          PreparedStatement insert = writer.prepareStatement("insert into notes values (?, ?)");
          Statement statement = writer.createStatement()) {
        java.sql.Timestamp reused = java.sql.Timestamp.valueOf("2020-01-01 00:00:00");
        for (int id = 1; id <= 2; id++) {
          insert.setInt(1, id);
          insert.setObject(2, reused);
          insert.addBatch();
          reused.setTime(reused.getTime() + 1000);
        }
        assertThat(insert.executeBatch()).containsExactly(1, 1);
        assertThat(insert.executeBatch()).isEmpty();
        statement.addBatch("insert into notes (id) values (3)");
        statement.addBatch("insert into notes (id) select age from accounts");
        assertThatThrownBy(statement::executeBatch)
            .hasFieldOrPropertyWithValue("SQLState", "42501")
            .isInstanceOfSatisfying(
                BatchUpdateException.class,
                e -> assertThat(e.getUpdateCounts()).containsExactly(1));
        assertThat(Rows.of(writer, "select count(*), count(distinct seen) from notes"))
            .containsExactly("3|2");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB", "MARIADB_CONNECTOR_J"})
  void aNewLobCanBeFilledAndBound(Engine engine) throws SQLException {
    try (Database db = Accounts.raw(engine)) {
      db.execute("create table notes (words text, data blob)");
      try (Connection writer = Route.STREAM.open(db, RULES + ", \"allowWrites\": true");
          PreparedStatement insert = writer.prepareStatement("insert into notes values (?, ?)")) {
        Clob words = writer.createClob();
        words.setString(1, "abc");
        Blob data = writer.createBlob();
        data.setBytes(1, new byte[2]);
        insert.setClob(1, words);
        insert.setBlob(2, data);
        insert.executeUpdate();
        assertThat(Rows.of(writer, "select words, octet_length(data) from notes"))
            .containsExactly("abc|2");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("routes")
  void closingAnObjectClosesWhatItOpened(Engine engine, Route route) throws SQLException {
    try (Database db = Accounts.raw(engine)) {
      Statement statement;
      ResultSet second;
      try (Connection connection = route.open(db, RULES)) {
        statement = connection.createStatement();
        ResultSet first = statement.executeQuery(route.sql(PHONES));
        assertThat(statement.execute(route.sql(PHONES))).isTrue();
        assertThat(first.isClosed()).isTrue();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        assertThat(Rows.of(statement.getResultSet())).isEqualTo(ROWS);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        statement.cancel();
        second = statement.executeQuery(route.sql(PHONES));
        assertThat(second.next()).isTrue();
        Statement brief = connection.createStatement();
        brief.closeOnCompletion();
        brief.executeQuery(route.sql(PHONES)).close();
        assertThat(brief.isClosed()).isTrue();
      }
      assertThat(statement.isClosed()).isTrue();
      assertThatThrownBy(() -> second.getString(2)).isInstanceOf(SQLException.class);
      assertThatThrownBy(second::next).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> statement.setMaxRows(1)).isInstanceOf(SQLException.class);
    }
  }
}
