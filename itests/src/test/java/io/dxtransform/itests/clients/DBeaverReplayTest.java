package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The calls of DBeaver 24.2, and statements of the shapes that it sends. */
@ExtendWith(Crm.Dropped.class)
class DBeaverReplayTest {
  private static final int PAGE = 200;
  private static final String TABLE = "\"{schema}\".customers";
  private static final String JOIN =
      "select c.id, c.phone, o.amount from customers c left join orders o on o.customer_id = c.id";

  /** A page of the data grid: no LIMIT, but a row cap, and a jump for each page after the first. */
  private static Replay.Client page(int offset) {
    return (connection, sql) -> {
      int type = offset > 0 ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
      try (Statement statement = connection.createStatement(type, ResultSet.CONCUR_READ_ONLY)) {
        statement.setMaxRows(offset + PAGE);
        statement.setFetchSize(offset + PAGE);
        assertThat(statement.execute(sql)).isTrue();
        ResultSet result = statement.getResultSet();
        assertThat(offset == 0 || result.absolute(offset)).isTrue();
        List<String> grid = grid(result);
        result.close();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        statement.clearWarnings();
        return grid;
      }
    };
  }

  private static List<String> grid(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> lines = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      lines.add(columns.getColumnLabel(i) + " " + columns.getColumnType(i));
    }
    while (result.next()) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        line.add(String.valueOf(result.getObject(i)));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  private static List<String> prepared(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      assertThat(statement.execute()).isTrue();
      return Rows.of(statement.getResultSet());
    }
  }

  /** The navigator's tree of columns. */
  private static Replay.Client navigator(String... labels) {
    return (connection, sql) -> {
      List<String> lines = new ArrayList<>();
      try (PreparedStatement statement = connection.prepareStatement(sql);
          ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          StringJoiner line = new StringJoiner("|");
          for (String label : labels) {
            line.add(result.getString(label));
          }
          lines.add(line.toString());
        }
      }
      return lines;
    };
  }

  @Test
  void connectsFromALoaderThatIsTheContextLoaderOnlyDuringTheConnect() throws Exception {
    Crm crm = Crm.on(Engine.MARIADB);
    URL[] libraries = {
      Project.jar().toUri().toURL(),
      Project.locationOf(org.mariadb.jdbc.Driver.class).toUri().toURL()
    };
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(libraries, ClassLoader.getPlatformClassLoader())) {
      Driver driver =
          (Driver)
              loader.loadClass("io.dxtransform.DxTransformDriver").getConstructor().newInstance();
      thread.setContextClassLoader(loader);
      try (Connection connection =
          driver.connect(crm.raw().maskedUrl(Masking.GROOVY.rules(crm.raw())), new Properties())) {
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        String sql = JOIN + " order by 1, 3";
        assertThat(Rows.of(connection, sql)).isEqualTo(crm.expected(sql));
      }
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void theNavigatorReadsPostgresCatalogs() throws SQLException {
    String mine = "'public'::regnamespace";
    try (Replay replay = new Replay(Engine.POSTGRES, Masking.BUILT_IN)) {
      replay.givesTheSourcesAnswer(
          DBeaverReplayTest::prepared,
          "SELECT current_schema(),session_user",
          "SHOW search_path",
          "SELECT version()",
          "SELECT * FROM pg_catalog.pg_enum WHERE 1<>1 LIMIT 1",
          "SELECT db.oid,db.* FROM pg_catalog.pg_database db WHERE datname=current_database()",
          "SELECT pg_database_size(db.oid) > 0 FROM pg_catalog.pg_database db",
          "select * from pg_catalog.pg_settings where name='standard_conforming_strings'",
          "SELECT a.oid,a.* FROM pg_catalog.pg_roles a ORDER BY a.rolname",
          "SELECT t.*,pg_tablespace_location(t.oid) loc FROM pg_catalog.pg_tablespace t",
          "SELECT name,installed_version FROM pg_catalog.pg_available_extensions ORDER BY name",
          """
          SELECT n.oid,n.*,d.description FROM pg_catalog.pg_namespace n
          LEFT OUTER JOIN pg_catalog.pg_description d
          ON d.objoid=n.oid AND d.classoid='pg_namespace'::regclass ORDER BY nspname""",
          """
          SELECT t.oid,t.*,format_type(nullif(t.typbasetype, 0), t.typtypmod) as base_type_name
          FROM pg_catalog.pg_type t ORDER BY 1""",
          """
          SELECT c.oid,c.relname,pg_catalog.pg_get_expr(c.relpartbound, c.oid),
          pg_catalog.pg_get_partkeydef(c.oid),pg_catalog.pg_total_relation_size(c.oid) > 0,
          pg_catalog.pg_relation_size(c.oid) FROM pg_catalog.pg_class c
          WHERE c.relkind not in ('i','I','c') AND c.relnamespace="""
              + mine,
          """
          SELECT c.*,"substring"(pg_get_constraintdef(c.oid), 7) FROM pg_catalog.pg_constraint c
          WHERE c.connamespace="""
              + mine,
          """
          SELECT i.*,i.indkey as keys,pg_catalog.pg_get_indexdef(i.indexrelid, 1, true),
          pg_catalog.pg_stat_get_numscans(i.indexrelid) >= 0 FROM pg_catalog.pg_index i
          WHERE i.indrelid='customers'::regclass""",
          "SELECT x.oid,x.* FROM pg_catalog.pg_trigger x WHERE x.tgrelid='customers'::regclass",
          "SELECT r.*,pg_get_ruledef(r.oid) FROM pg_rewrite r WHERE r.ev_class='contacts'::regclass",
          "SELECT pg_get_viewdef('contacts'::regclass, true)");
      replay.givesTheCopysAnswer(
          navigator("attnum", "attname", "atttypid", "atttypmod", "attnotnull", "def_value"),
          """
          SELECT c.relname,a.*,pg_catalog.pg_get_expr(ad.adbin, ad.adrelid, true) as def_value,
          dsc.description FROM pg_catalog.pg_attribute a
          INNER JOIN pg_catalog.pg_class c ON (a.attrelid=c.oid)
          LEFT OUTER JOIN pg_catalog.pg_attrdef ad ON (a.attrelid=ad.adrelid AND a.attnum = ad.adnum)
          LEFT OUTER JOIN pg_catalog.pg_description dsc ON (c.oid=dsc.objoid AND a.attnum = dsc.objsubid)
          WHERE NOT a.attisdropped AND c.oid IN ('customers'::regclass, 'contacts'::regclass)
          ORDER BY c.relname, a.attnum""");
      replay.passes("SET search_path = public,\"$user\"", "SET ROLE postgres", "RESET ROLE");
      replay.givesTheCopysAnswer(page(0), "SELECT * FROM customers ORDER BY id");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.MYSQL_FAMILY)
  void theNavigatorReadsMySqlCatalogs(Engine engine) throws SQLException {
    try (Replay replay = new Replay(engine, Masking.BUILT_IN)) {
      replay.givesTheSourcesAnswer(
          DBeaverReplayTest::prepared,
          "SELECT DATABASE()",
          "SHOW ENGINES",
          "SHOW CHARSET",
          "SHOW COLLATION",
          "SHOW PLUGINS",
          "SELECT @@GLOBAL.character_set_server,@@GLOBAL.collation_server",
          "SHOW VARIABLES LIKE 'lower_case_table_names'",
          "show databases",
          "SHOW CREATE DATABASE {schema}",
          "SELECT count(*) FROM information_schema.tables WHERE table_schema='{schema}'",
          "SHOW FULL TABLES FROM {schema} WHERE Table_type <> 'SEQUENCE'",
          "SELECT INDEX_NAME FROM information_schema.STATISTICS WHERE TABLE_SCHEMA='{schema}'",
          "SELECT * FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE kc WHERE kc.TABLE_SCHEMA='{schema}'",
          "SELECT * FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA='{schema}'",
          "SELECT * FROM INFORMATION_SCHEMA.TRIGGERS WHERE TRIGGER_SCHEMA = '{schema}'");
      replay.givesTheCopysAnswer(
          navigator("TABLE_NAME", "ORDINAL_POSITION", "COLUMN_NAME", "COLUMN_TYPE", "IS_NULLABLE"),
          "SELECT * FROM information_schema.COLUMNS WHERE TABLE_SCHEMA='{schema}' ORDER BY 3, 5");
      replay.givesTheCopysAnswer(navigator("Table"), "SHOW CREATE TABLE " + TABLE);
      replay.passes("SHOW TABLE STATUS FROM {schema} LIKE 'customers'", "use {schema}");
      replay.givesTheCopysAnswer(page(0), "SELECT * FROM customers ORDER BY id");
    }
  }

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void theGridPagesCountsFiltersAndSorts(Engine engine, Masking masking) throws SQLException {
    try (Replay replay = new Replay(engine, masking)) {
      for (int offset = 0; offset < 3 * PAGE; offset += PAGE) {
        replay.givesTheCopysAnswer(
            page(offset),
            "SELECT c.* FROM " + TABLE + " AS c\nORDER BY c.id",
            "SELECT c.* FROM " + TABLE + " AS c\nORDER BY c.phone DESC,c.id",
            "SELECT * FROM (\n" + JOIN + "\n) z_q ORDER BY phone,id,amount");
      }
      replay.givesTheCopysAnswer(
          page(0),
          "SELECT c.* FROM " + TABLE + " AS c\nWHERE phone = '131****0001' ORDER BY id",
          "SELECT c.* FROM " + TABLE + " AS c\nWHERE phone = '13100370001'",
          "SELECT * FROM (\n" + JOIN + "\n) z_q WHERE phone LIKE '132*%' ORDER BY id",
          "SELECT * FROM contacts ORDER BY id\nLIMIT 200 OFFSET 200",
          "SELECT phone, count(*) FROM " + TABLE + " GROUP BY phone ORDER BY phone");
      replay.givesTheCopysAnswer(
          DBeaverReplayTest::prepared,
          "SELECT COUNT(*) FROM " + TABLE,
          "SELECT COUNT(*) FROM " + TABLE + "\nWHERE phone IS NULL",
          "SELECT COUNT(*) FROM (" + JOIN + "\n) dbvrcnt");
    }
  }

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void theGridKnowsEachColumnsTableAndWarnsOfDirtyRows(Engine engine, Masking masking)
      throws SQLException {
    try (Connection connection = Crm.on(engine).masked(masking);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT c.* FROM customers AS c")) {
      ResultSetMetaData columns = result.getMetaData();
      assertThat(columns.getTableName(1)).isEqualTo("customers");
      assertThat(columns.getColumnName(3)).isEqualTo("phone");
      assertThat(columns.getColumnDisplaySize(4)).isGreaterThanOrEqualTo(32);
      assertThat(columns.isWritable(3)).isFalse();
      assertThat(Rows.of(result)).hasSize(534);
      SQLWarning warning = result.getWarnings();
      assertThat(warning.getMessage()).contains("6");
      assertThat((Object) warning.getNextWarning()).isNull();
    }
  }

  @ParameterizedTest
  @EnumSource(Masking.class)
  void postgresValuesKeepTheClassesThatTheGridKnows(Masking masking) throws SQLException {
    try (Replay replay = new Replay(Engine.POSTGRES, masking);
        Statement statement = replay.masked().createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM devices WHERE id = 1")) {
      assertThat(result.next()).isTrue();
      assertThat(result.getObject("prefs").getClass().getName())
          .isEqualTo("org.postgresql.util.PGobject");
      assertThat((Object[]) result.getArray("tags").getArray()).containsExactly("a", "b c");
      replay.givesTheCopysAnswer(page(1), "SELECT * FROM devices ORDER BY id DESC");
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> replay.passes("SELECT nothing FROM orders"))
          .isInstanceOf(org.postgresql.util.PSQLException.class);
    }
  }

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void cancelEndsAQueryAndTheConnectionGoesOn(Engine engine, Masking masking) throws Exception {
    String endless =
        "select sum(a.id % 7 + b.id % 7 + c.id % 7 + d.id % 7) from customers a, customers b, customers c, customers d";
    try (Replay replay = new Replay(engine, masking);
        Statement statement = replay.masked().createStatement()) {
      FutureTask<Boolean> query = new FutureTask<>(() -> statement.execute(endless));
      new Thread(query).start();
      for (int tries = 0; tries < 300 && !query.isDone(); tries++) {
        Thread.sleep(200);
        statement.cancel();
      }
      assertThat(query.isDone()).isTrue();
      assertThatExceptionOfType(Exception.class)
          .isThrownBy(query::get)
          .havingCause()
          .isInstanceOf(SQLException.class)
          .withMessageMatching("(?is).*(cancel|interrupt).*");
      replay.givesTheCopysAnswer(page(0), "SELECT * FROM customers ORDER BY id");
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void savingAnEditedRowIsRefusedEvenWhereWritesAreAllowed(Engine engine) throws SQLException {
    Crm crm = Crm.on(engine);
    String table = crm.raw().schema() + ".customers";
    try (Connection connection = crm.masked(Masking.BUILT_IN, "\"allowWrites\": true");
        Connection real = crm.raw().connect()) {
      connection.setAutoCommit(false);
      for (String sql :
          List.of(
              "UPDATE " + table + "\n\tSET phone=?\n\tWHERE id=1",
              "INSERT INTO " + table + " (id,phone)\n\tVALUES (9999,?)",
              "DELETE FROM " + table + "\n\tWHERE phone<>?")) {
        Replay.failsWith(
            "42501",
            () -> {
              try (PreparedStatement save =
                  connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
                save.setString(1, "131****0001");
                save.execute();
              }
            });
      }
      connection.commit();
      assertThat(
              Rows.of(real, "select count(*), max(case id when 1 then phone end) from customers"))
          .containsExactly("600|13100370001");
    }
  }
}
