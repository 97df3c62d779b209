package io.dxtransform.itests.clients;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Project;
import java.nio.file.Path;

/** Ways to write the rules of {@link Crm}. All give the same copy. */
enum Masking {
  /** Steps that the source can run. */
  BUILT_IN(
      """
      {"name": "dx_filter", "parameter": {"column": "status", "paras": ["=", "deleted"]}},
      {"name": "dx_replace", "parameter": {"column": "phone", "paras": [3, 4, "****"]}}
      """),
  /** A step that only the JVM can run. */
  GROOVY(
      """
      {"name": "dx_groovy", "parameter": {"code": "\
      if (record.getColumn(5).asString() == 'deleted') { return null }; \
      String p = record.getColumn(2).asString(); \
      if (p != null) { \
        record.setColumn(2, new StringColumn(p.substring(0, 3) + '****' + p.substring(7))) \
      }; \
      return record"}}
      """);

  private final String steps;

  Masking(String steps) {
    this.steps = steps;
  }

  /** A rules file for this database. Each setting is one more member of its top object. */
  Path rules(Database db, String... settings) {
    return Project.write(
        "rules.json",
        """
        {
          "tables": {
            "%s.customers": {"transformer": [
              %s,
              {"name": "dx_digest", "parameter": {"column": "pin", "paras": ["md5", "toLowerCase"]}},
              {"name": "dx_hide", "parameter": {"column": "secret"}}
            ]},
            "devices": {"optional": true, "transformer": [
              {"name": "dx_replace", "parameter": {"column": "phone", "paras": [3, 4, "****"]}}
            ]}
          },
          "dirtyLog": {"path": "dirty.jsonl", "warn": true},
          %s
        }
        """
            .formatted(db.schema(), steps, String.join(",", settings)));
  }
}
