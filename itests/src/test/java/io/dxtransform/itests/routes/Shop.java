package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A small shop and its transformed copy, made with plain SQL, to run the same statements on. */
final class Shop implements AutoCloseable {
  /** Only raw phones and the rows that vanish hold these. */
  static final Pattern MARKER = Pattern.compile("1387777|HIDDEN");

  private static final String RULES =
      """
      {"tables": {"customers": {"transformer": [
        {"name": "dx_filter", "parameter": {"column": "status", "paras": ["=", "deleted"]}},
        {"name": "dx_replace", "parameter": {"column": "phone", "paras": [3, 4, "****"]}}
      ]}}%s}
      """;

  final Engine engine;
  final Database source;
  final Database copy;

  /** Of each 100 customers, 10 are filtered and 2 more are dirty. */
  Shop(Engine engine, int customers) throws SQLException {
    this.engine = engine;
    source = engine.create();
    copy = engine.create();
    load(source, customers);
    load(copy, customers);
    String mask =
        engine == Engine.SQLITE
            ? "substr(phone, 1, 3) || '****' || substr(phone, 8)"
            : "concat(substr(phone, 1, 3), '****', substr(phone, 8))";
    copy.execute(
        "delete from customers where status = 'deleted' or length(phone) < 3",
        "update customers set phone = " + mask + " where phone is not null");
  }

  private static void load(Database db, int customers) throws SQLException {
    StringJoiner people = new StringJoiner(", ", "insert into customers values ", "");
    StringJoiner orders = new StringJoiner(", ", "insert into orders values ", "");
    for (int id = 1; id <= customers; id++) {
      boolean dirty = id % 50 == 7;
      String name = id % 10 == 0 || dirty ? "HIDDEN " + id : String.valueOf(1000 + id);
      String phone = dirty ? "'12'" : id % 13 == 0 ? "null" : "'1387777%04d'".formatted(id);
      String status = id % 10 == 0 ? "deleted" : "active";
      people.add("(%d, '%s', %s, '%s', %d)".formatted(id, name, phone, status, id % 10));
      orders.add("(%d, %d, %d)".formatted(id, 1 + id * 7 % customers, id % 9));
    }
    db.execute(
        "create table customers (id int primary key, name varchar(20), phone varchar(11),"
            + " status varchar(10), score int)",
        "create table orders (id int primary key, customer_id int, amount int)",
        people.toString(),
        orders.toString());
  }

  /** Rules for the shop, with more top-level settings. */
  static Path rules(String... settings) {
    String more = Arrays.stream(settings).map(each -> ", " + each).collect(Collectors.joining());
    return Project.write("rules.json", RULES.formatted(more));
  }

  void both(String... statements) throws SQLException {
    source.execute(statements);
    copy.execute(statements);
  }

  /**
   * Each script, whose statements " ;; " parts, gives the copy's answer with pushdown on and off.
   */
  void assertSame(String... scripts) throws SQLException {
    for (String pushdown : List.of("pushdown=true", "pushdown=false")) {
      for (String script : scripts) {
        try (Connection masked =
                source.masked(rules("\"dirtyLog\": {\"path\": \"log\"}"), pushdown);
            Connection plain = copy.connect()) {
          assertThat(answer(masked, script.replace("$schema", source.schema())))
              .as("%s, %s: %s", engine, pushdown, script)
              .isEqualTo(answer(plain, script.replace("$schema", copy.schema())));
        }
      }
    }
  }

  /** Labels, sorted rows and warnings. The name of the database is left out of labels. */
  List<String> answer(Connection connection, String script) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      for (String sql : script.split(" ;; ")) {
        if (statement.execute(sql)) {
          ResultSet result = statement.getResultSet();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            lines.add(result.getMetaData().getColumnLabel(i).replaceAll("db\\d+", "db"));
          }
          List<String> rows = Rows.of(result);
          if (!sql.matches(".*order by[^)]*")) {
            Collections.sort(rows);
          }
          lines.addAll(rows);
        }
        for (SQLWarning each = statement.getWarnings();
            each != null;
            each = each.getNextWarning()) {
          assertThat(each.getMessage()).as(sql).doesNotContainPattern(MARKER);
        }
      }
    }
    return lines;
  }

  /** Each script is refused with a reason, and leaves the connection usable. */
  void assertRefused(Connection masked, String... scripts) throws SQLException {
    for (String script : scripts) {
      SQLException refusal = catchThrowableOfType(SQLException.class, () -> answer(masked, script));
      assertThat((Throwable) refusal).as("%s: %s", engine, script).isNotNull();
      assertThat(refusal.getMessage())
          .as(script)
          .startsWith("dxtransform refused")
          .doesNotContainPattern(MARKER);
      assertThat(refusal.getSQLState()).isEqualTo("42501");
      assertThat(Rows.of(masked, "select phone from customers where id = 1"))
          .containsExactly("138****0001");
    }
  }

  void assertRefused(String... scripts) throws SQLException {
    try (Connection masked = source.masked(rules())) {
      masked.setAutoCommit(false);
      assertRefused(masked, scripts);
    }
  }

  static String plan(Connection masked, String sql) throws SQLException {
    return String.join("\n", Rows.of(masked, "explain " + sql));
  }

  @Override
  public void close() throws SQLException {
    source.close();
    copy.close();
  }
}
