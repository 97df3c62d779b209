package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.PrintRows;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.fixture.Server;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way to connect leads to masked rows, and each bad one to a message with the cause. */
class ConnectTest {
  private static final String OURS = "jdbc:dxtransform:";
  private static final String TABLE =
      "create table t (id int, v varchar(9)); insert into t values (1, 'abc'), (2, '')";
  private static final String MEMBERS =
      """
      "tables": {"t": {"transformer": [
        {"name": "dx_replace", "parameter": {"column": "v", "paras": [1, 1, "*"]}}]}}
      """;
  private static final Path RULES = Project.write("rules.json", "{" + MEMBERS + "}");

  private static Database db;

  @BeforeAll
  static void create() throws SQLException {
    db = Engine.POSTGRES.create();
    db.script(TABLE);
  }

  @AfterAll
  static void drop() throws SQLException {
    db.close();
  }

  private static String fill(String url) {
    return url.replace("RULES", RULES.toString())
        .replace("REAL", db.url().substring("jdbc:".length()));
  }

  private static Properties properties(Map<String, String> entries) {
    Properties properties = new Properties();
    properties.putAll(entries);
    return properties;
  }

  private static void assertMasks(Connection opened) throws SQLException {
    try (Connection connection = opened) {
      assertThat(Rows.of(connection, "select v from t")).containsExactly("a*c");
      assertThat(connection.getMetaData().getURL())
          .contains("dxtransform:")
          .doesNotContain(Database.PASSWORD);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:dxtransform:config=RULES;jdbc:REAL",
        "jdbc:dxtransform:config=RULES;REAL",
        "jdbc:dxtransform: Config = RULES ; pushdown=FALSE; REAL ",
        "jdbc:dxtransform:config=RULES;;REAL",
        "jdbc:dxtransform:var.a=b=c:d/e;config=RULES;REAL",
        "jdbc:postgresql-dxtransform:config=RULES;REAL"
      })
  void eachFormOfTheUrlMasks(String url) throws SQLException {
    assertMasks(DriverManager.getConnection(fill(url)));
  }

  @Test
  void optionsMayBePropertiesAndTheRestReachesTheRealDriver() throws Exception {
    Path rules = Project.write("rules.json", "{" + MEMBERS.replace("*", "${mark}") + "}");
    Path log = rules.resolveSibling("dirty.jsonl");
    Properties info =
        properties(
            Map.of(
                "dx.config",
                rules.toString(),
                "dx.var.mark",
                "*",
                "dx.dirtyLog",
                log.toString(),
                "dx.pushdown",
                "false",
                "ApplicationName",
                "a;b"));
    Connection connection =
        DriverManager.getConnection(fill(OURS + "REAL&options=-c%20work_mem=7MB"), info);
    assertThat(
            Rows.of(
                connection,
                "select current_setting('application_name'), current_setting('work_mem')"))
        .containsExactly("a;b|7MB");
    assertThat(String.join("\n", Rows.of(connection, "explain select upper(v) from t")))
        .contains("JVM");
    assertMasks(connection);
    assertThat(Files.readAllLines(log)).hasSize(1);
    assertThat(info).hasSize(5);
    assertMasks(
        DriverManager.getConnection(
            fill(OURS + "var.mark=*;REAL"),
            properties(Map.of("dx.config", rules.toString(), "dx.var.mark", "#"))));
  }

  @Test
  void rulesMayComeFromTheEnvironmentOrTheClassPath() throws Exception {
    ChildJvm jvm = ChildJvm.current().env("DXTRANSFORM_CONFIG", RULES.toString());
    assertThat(jvm.run(PrintRows.class, fill(OURS + "REAL"), "select v from t").lines())
        .containsExactly("a*c");
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {RULES.getParent().toUri().toURL()})) {
      thread.setContextClassLoader(loader);
      assertMasks(DriverManager.getConnection(fill(OURS + "config=classpath:rules.json;REAL")));
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void theDataSourceMasks() throws SQLException, ReflectiveOperationException {
    // As a container makes it: the jar is on the class path only when the tests run.
    DataSource source =
        (DataSource)
            Class.forName("io.dxtransform.DxTransformDataSource").getConstructor().newInstance();
    set(source, "Url", OURS + db.bareUrl());
    set(source, "Config", RULES.toString());
    assertMasks(source.getConnection(db.user(), Database.PASSWORD));
    set(source, "User", db.user());
    set(source, "Password", Database.PASSWORD);
    source.setLoginTimeout(120);
    assertMasks(source.getConnection());
    set(source, "Url", db.url());
    assertThatThrownBy(source::getConnection).hasMessageContaining(OURS);
  }

  private static void set(DataSource bean, String property, String value)
      throws ReflectiveOperationException {
    bean.getClass().getMethod("set" + property, String.class).invoke(bean, value);
  }

  @Test
  void theDriverListsItsOptionsAndTheRealDrivers() throws SQLException {
    Driver driver = DriverManager.getDriver(OURS);
    assertThat(driver.getPropertyInfo(fill(OURS + "config=RULES;REAL"), null))
        .extracting(info -> info.name + "=" + info.value)
        .contains("dx.config=" + RULES, "dx.dirtyLog=null", "dx.pushdown=null")
        .anyMatch(option -> option.startsWith("sslmode="));
    assertThat(driver.getPropertyInfo(OURS + "jdbc:postg", null)).hasSize(3);
    assertThat(driver.connect(db.url(), new Properties())).isNull();
  }

  private static SQLException failure(String url) {
    SQLException failure =
        catchThrowableOfType(SQLException.class, () -> DriverManager.getConnection(url).close());
    assertThat((Throwable) failure).as("the failure of %s", url).isNotNull();
    assertThat(Throwables.getStackTrace(failure)).doesNotContain(Database.PASSWORD);
    return failure;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          REAL                                                        | has no rules
          config=RULES                                                | names no database
          confg=RULES;REAL                                            | no option "confg"
          config=RULES;config=RULES;REAL                              | twice
          config=RULES;pushdown=no;REAL                               | true or false
          config=RULES;password=fixture-password;REAL                 | no option "password"
          config=RULES,jdbc:REAL                                      | semicolon
          config=RULES:REAL                                           | semicolon
          config=RULES;dirtyLog=d.jsonl jdbc:REAL                     | semicolon
          REAL;config=RULES                                           | comes last
          config=RULES;jdbc:dxtransform:config=RULES;REAL             | real URL
          config=missing.json;REAL                                    | missing.json
          config=classpath:missing.json;REAL                          | missing.json
          config=RULES;jdbc:nosuch://u:fixture-password@127.0.0.1/d   | jdbc:nosuch
          config=RULES;jdbc:nosuch:u/fixture-password@127.0.0.1       | jdbc:nosuch
          config=RULES;postgresql://127.0.0.1:x/d?password=fixture-password | jdbc:postgresql
          config=RULES;mariadb://127.0.0.1:x/d?password=fixture-password    | port
          config=RULES;mysql://127.0.0.1:x/d?password=fixture-password      | 127.0.0.1:x
          config=RULES;mariadb:/127.0.0.1/d?password=fixture-password       | url
          config=RULES;h2:d;PASSWORD=fixture-password                       | relative
          """)
  void aBadUrlNamesTheCause(String url, String cause) {
    assertThat(failure(fill(OURS + url)).getMessage()).contains(cause);
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void badRulesNameTheCauseAndLeaveNoSession(Engine engine) throws Exception {
    Map<String, String> causes =
        Map.of(
            MEMBERS.replace("\"v\"", "\"w\""), "\"w\"",
            MEMBERS.replace("\"t\"", "\"tt\""), "\"tt\"",
            MEMBERS.replace("dx_replace", "dx_replac"), "dx_replace",
            MEMBERS.replace("*", "${env.NO_SUCH}"), "NO_SUCH",
            MEMBERS.replace("]}}]", "}}]"), "rules.json");
    try (Database other = engine.create();
        Sessions sessions = new Sessions(other)) {
      other.script(TABLE);
      for (Route route : List.of(Route.STREAM, Route.CALCITE)) {
        causes.forEach(
            (members, cause) ->
                assertThat(failure(route.url(other, route.write(other, members))).getMessage())
                    .contains("rules.json", cause));
      }
      String sources = "{\"sources\": {\"a\": {\"url\": \"%s\"}, \"b\": {\"url\": \"%sx\"}}, %s}";
      failure(
          OURS
              + "config="
              + Project.write("rules.json", sources.formatted(other.url(), other.url(), MEMBERS)));
      sessions.awaitNone();
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void theSourcesErrorsKeepTheirSqlState(Engine engine) throws SQLException {
    try (Database other = engine.create()) {
      other.script(TABLE);
      String wrong = other.url() + "x";
      assertThat(failure(OURS + "config=" + RULES + ";" + wrong).getSQLState())
          .isEqualTo(failure(wrong).getSQLState());
      try (Connection bare = other.connect();
          Connection masked = other.masked(RULES)) {
        for (String sql :
            List.of(
                "select * from missing",
                "select w from t",
                "select v from t where",
                "select (select v from t union select 'x')")) {
          String state =
              catchThrowableOfType(SQLException.class, () -> Rows.of(bare, sql)).getSQLState();
          assertThatThrownBy(() -> Rows.of(masked, sql))
              .as(sql)
              .hasFieldOrPropertyWithValue("SQLState", state);
        }
      }
    }
  }

  @Test
  void aServerThatIsDownKeepsItsSqlState() {
    String url;
    try (Server server = Server.privatePostgres()) {
      url = server.database().maskedUrl(RULES);
    }
    assertThat(failure(url).getSQLState()).isEqualTo("08001");
  }
}
