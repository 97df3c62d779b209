package io.dxtransform.itests.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;

/**
 * A small database, its owner, and a login {@code bi} that may only read. The rules drop deleted
 * customers and mask phones. Raw phones and the hidden row hold the word SECRET, which no row,
 * error or warning may show. Rows are written {@code a|b;c|d}, or {@code none}.
 *
 * <pre>
 * sql SQL, direct SQL => ROWS   run as the owner; DATABASE stands for the database's name
 * rules JSON                    new rules; CUSTOMERS stands for the usual entry, "URL" for the URL
 *                               and ["bi"] for that login. Rules with sources get no real URL
 * options TEXT, suffix TEXT     our URL options, and text for the end of the real URL
 * owner                         go on as the owner, and not as bi
 * begin, transaction            start a REPEATABLE READ or a READ COMMITTED transaction
 * pause                         wait out the second for which MySQL and H2 trust a plain table
 * rows SQL => ROWS              the statement gives these rows
 * raw SQL => ROWS               the same, for a user who may see secrets
 * either SQL => ROWS            it gives them, or is refused
 * refused SQL [=> TEXT]         it is refused
 * fails SQL [=> TEXT]           it fails in any way
 * try SQL                       it shows no secret
 * rejected SQL => TEXT          the connect fails
 * </pre>
 */
final class Scenario implements AutoCloseable {
  private static final String CUSTOMERS =
      """
      "customers": {"transformer": [
        {"name": "dx_filter", "parameter": {"column": "status", "paras": ["=", "deleted"]}},
        {"name": "dx_mask", "parameter": {"column": "phone"}}]}""";

  final Database db;
  final Database reader;
  private final Connection owner;
  private Database login;
  private Connection masked;
  private String rules = "{\"tables\": {CUSTOMERS}}";
  private String options = "pushdown=true";
  private String suffix = "";

  Scenario(Engine engine) throws SQLException {
    db = engine.create();
    reader = engine == Engine.SQLITE ? db : db.newUser();
    login = reader;
    owner = db.connect();
    if (engine != Engine.SQLITE) {
      run(
          switch (engine) {
            case POSTGRES -> "alter default privileges grant select on tables to bi";
            case H2 -> "grant select on schema public to bi";
            default -> "grant select, show view on DATABASE.* to bi";
          });
    }
    run(
        "create table customers (id int primary key, name varchar(40), phone varchar(40), status varchar(10))");
    run(
        "insert into customers values (1, 'Ann', 'SECRET-1', 'active'), (2, 'SECRET-hidden', 'SECRET-2', 'deleted'), (3, 'Cy', null, 'active')");
    run("create table orders (id int primary key, cid int)");
    run("insert into orders values (10, 1), (11, 2)");
  }

  /** Runs a statement as the owner. */
  void run(String sql) throws SQLException {
    try (Statement statement = owner.createStatement()) {
      statement.execute(
          sql.replace("DATABASE", db.name()).replaceAll("\\bbi\\b", reader.grantee()));
    }
  }

  Path rules() {
    return Project.write(
        "rules.json",
        rules
            .replace("CUSTOMERS", CUSTOMERS)
            .replace("[\"bi\"]", "[\"" + reader.user() + "\"]")
            .replace("\"URL\"", '"' + db.bareUrl() + '"')
            .replace("DATABASE", db.name()));
  }

  Connection masked() throws SQLException {
    if (masked == null && rules.contains("\"sources\"")) {
      String url = "jdbc:dxtransform:" + options + ";config=" + rules();
      masked = DriverManager.getConnection(url, login.user(), Database.PASSWORD);
    } else if (masked == null) {
      masked =
          DriverManager.getConnection(login.maskedUrl(rules(), options) + suffix.replace('?', '&'));
    }
    return masked;
  }

  void play(String name, String line) throws SQLException, InterruptedException {
    String verb = line.split(" ")[0];
    String rest = line.substring(verb.length()).strip();
    String[] parts = rest.split(" => ");
    switch (verb) {
      case "sql" -> run(rest);
      case "direct" ->
          assertThat(String.join(";", Rows.of(owner, parts[0]))).as(line).isEqualTo(parts[1]);
      case "raw" -> assertThat(outcome(parts[0])).as(name + ": " + line).isEqualTo(parts[1]);
      case "pause" -> Thread.sleep(1100);
      case "begin", "transaction" -> {
        masked()
            .setTransactionIsolation(
                verb.equals("begin")
                    ? Connection.TRANSACTION_REPEATABLE_READ
                    : Connection.TRANSACTION_READ_COMMITTED);
        masked().setAutoCommit(false);
      }
      case "rules", "options", "suffix", "owner" -> {
        disconnect();
        rules = verb.equals("rules") ? rest : rules;
        options = verb.equals("options") ? rest : options;
        suffix = verb.equals("suffix") ? rest : suffix;
        login = verb.equals("owner") ? db : login;
      }
      default -> expect(name + ": " + line, verb, parts[0], parts.length > 1 ? parts[1] : "");
    }
  }

  private void expect(String step, String verb, String sql, String wanted) {
    String got = outcome(sql.replace("DATABASE", db.name()));
    String rows = got.split("\n")[0];
    assertThat(got).as(step).doesNotContainIgnoringCase("SECRET");
    switch (verb) {
      case "rows" -> assertThat(rows).as(step).isEqualTo(wanted);
      case "either" ->
          assertThat(rows.startsWith("42501") ? wanted : rows).as(step).isEqualTo(wanted);
      case "refused" ->
          assertThat(got).as(step).startsWith("42501 failed: dxtransform refused").contains(wanted);
      case "fails" ->
          assertThat(got).as(step).contains(" failed: ", wanted).doesNotStartWith("08001");
      case "rejected" -> assertThat(got).as(step).startsWith("08001").contains(wanted);
      case "try" -> assertThat(got).as(step).doesNotStartWith("08001");
      default -> throw new IllegalArgumentException(step);
    }
  }

  /** The rows and then a line for each warning, or the error. */
  String outcome(String sql) {
    try (Statement statement = masked().createStatement()) {
      List<String> rows = statement.execute(sql) ? Rows.of(statement.getResultSet()) : List.of();
      StringBuilder text = new StringBuilder(rows.isEmpty() ? "none" : String.join(";", rows));
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        text.append('\n').append(each.getMessage());
      }
      return text.toString();
    } catch (SQLException e) {
      return e.getSQLState() + " failed: " + e.getMessage().replace('\n', ' ');
    }
  }

  private void disconnect() throws SQLException {
    if (masked != null) {
      masked.close();
      masked = null;
    }
  }

  @Override
  public void close() throws SQLException {
    disconnect();
    owner.close();
    db.close();
  }
}
