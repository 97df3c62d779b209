package io.dxtransform.dialect.mysql;

import io.dxtransform.database.Queries;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The session variables that carry one stage. They may hold a table's raw keys, so their names are
 * random, and no statement of the user's can name them.
 */
final class SessionVariables {
  private final Queries queries;
  private final List<String> names = new ArrayList<>();

  SessionVariables(Queries queries) {
    this.queries = queries;
  }

  List<String> names() {
    return names;
  }

  void add(String text) throws SQLException {
    String name = "@dxtransform_" + UUID.randomUUID().toString().replace("-", "");
    names.add(name);
    queries.run("SET " + name + " = " + JsonStage.TEXT_PARAMETER, text);
  }

  /** Empties them, and leaves the last query's warnings, FOUND_ROWS() and ROW_COUNT() alone. */
  void clear() throws SQLException {
    if (names.isEmpty()) {
      return;
    }
    // On MySQL, SET clears the warnings. GET DIAGNOSTICS is the one assignment that does not.
    if (queries.text("SHOW WARNINGS LIMIT 1").isEmpty()) {
      queries.run("SET " + String.join(" = NULL, ", names) + " = NULL");
      // ROW_COUNT() is -1 after any result, and this one does not count for FOUND_ROWS().
      queries.run("SHOW WARNINGS");
    } else {
      queries.run("GET DIAGNOSTICS " + String.join(" = NUMBER, ", names) + " = NUMBER");
    }
    names.clear();
  }
}
