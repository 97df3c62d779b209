package io.dxtransform.itests.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Connects to databases as the sources of one rules file. */
final class Federated {
  /** Drops deleted rows, and masks phones. A phone that is too short makes its row dirty. */
  static final String MASK =
      """
      {"transformer": [
        {"name": "dx_filter", "parameter": {"column": "status", "paras": ["=", "deleted"]}},
        {"name": "dx_replace", "parameter": {"column": "phone", "paras": ["3", "4", "****"]}}]}
      """;

  private Federated() {}

  static String source(Database db) {
    return "{\"url\": \"%s\"}".formatted(db.url());
  }

  static String source(Database db, String schema) {
    return "{\"url\": \"%s\", \"schema\": \"%s\"}".formatted(db.url(), schema);
  }

  /** The rest holds the rules file's other keys. */
  static String url(String crm, String sales, String rest) {
    String rules = "{\"sources\": {\"crm\": %s, \"sales\": %s}, %s}".formatted(crm, sales, rest);
    Path file = Project.write("rules.json", rules);
    return "jdbc:dxtransform:dirtyLog=" + file.resolveSibling("dirty.jsonl") + ";config=" + file;
  }

  /** The rules that mask the table customers of the source crm. */
  static String masking() {
    return "\"tables\": {\"crm.customers\": " + MASK + "}";
  }

  static Connection connect(Database crm, Database sales, String rest) throws SQLException {
    return DriverManager.getConnection(url(source(crm), source(sales), rest));
  }

  static void assertState(Connection connection, String sql, String state, String message) {
    assertThatThrownBy(() -> Rows.of(connection, sql), "%s", sql)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo(state))
        .hasMessageContaining(message);
  }
}
