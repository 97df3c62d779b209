package io.dxtransform.itests.steady;

import io.dxtransform.itests.fixture.Database;
import java.sql.SQLException;

/** A table of any size. Of each hundred rows, ten are filtered and one is dirty. */
final class Events {
  static final int KEPT_PERCENT = 89;
  static final String MASKED = "138****5678";

  static final String FILTER =
      """
      {"name": "dx_filter", "parameter": {"column": "state", "paras": ["=", "gone"]}}""";

  static final String MASK =
      """
      {"name": "dx_replace", "parameter": {"column": "phone", "paras": [3, 4, "****"]}}""";

  /** Does what {@link #FILTER} does. */
  static final String SCRIPT_FILTER =
      script("dx_groovy", "record.getColumn('state').asString() == 'gone' ? null : record");

  private Events() {}

  static String script(String language, String code) {
    String member = language.equals("dx_aviator") ? "dropIf" : "code";
    return "{\"name\": \"%s\", \"parameter\": {\"%s\": \"%s\"}}".formatted(language, member, code);
  }

  /** The members of a rules file. */
  static String rules(String... steps) {
    return """
        "tables": {"events": {"transformer": [%s]}},
        "dirtyLog": {"path": "dirty.jsonl", "sweep": false}"""
        .formatted(String.join(", ", steps));
  }

  /** The ids run from 1 to the number of rows, which is a multiple of 100. */
  static Database fill(Database db, int rows) throws SQLException {
    String columns = "id, phone, state, note";
    StringBuilder first = new StringBuilder();
    for (int id = 1; id <= 100; id++) {
      first.append(
          "%s(%d, '%s', '%s', 'A note that is long enough to fill a small heap')"
              .formatted(
                  id > 1 ? ", " : "",
                  id,
                  id == 55 ? "1" : "13812345678",
                  id % 10 == 0 ? "gone" : "here"));
    }
    db.execute(
        "create table events (id int, phone varchar(20), state varchar(9), note varchar(60))",
        "insert into events values " + first);
    for (int size = 100; size < rows; size *= 2) {
      db.execute(
          "insert into events select %s from events where id <= %d"
              .formatted(columns.replace("id", "id + " + size), rows - size));
    }
    db.execute("create unique index events_id on events (id)");
    return db;
  }
}
