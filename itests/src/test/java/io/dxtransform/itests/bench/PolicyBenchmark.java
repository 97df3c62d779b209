package io.dxtransform.itests.bench;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the audit log and a wildcard over many tables cost, against rules without them. */
class PolicyBenchmark {
  private static final int ROWS = 1_000_000;
  private static final int TABLES = 5000;

  private static Path rules(String key, String column, String more) {
    return Project.write(
        "rules.json",
        """
        {%s "tables": {"%s": {"transformer": [{"name": "dx_mask", "parameter": {"column": "%s"}}]}}}
        """
            .formatted(more, key, column));
  }

  @Test
  void audit() throws SQLException, IOException {
    try (Database db = Engine.POSTGRES.create();
        Contender plain = Contender.of(db.maskedUrl(rules("people", "phone", "")));
        Contender audited =
            Contender.of(
                db.maskedUrl(
                    rules("people", "phone", "\"audit\": {\"path\": \"audit.jsonl\"},")))) {
      People.create(db, "people", ROWS, false);
      db.execute("vacuum analyze");
      System.out.println("| Work | No audit log | Audit log |");
      String lookup = "select * from people where id = ?";
      Race.report(
          "Prepared key lookup",
          new Contender.Work(Contender.Style.PREPARED, lookup, 20_000, ROWS),
          plain,
          plain,
          audited);
      Race.report(
          "Scan",
          new Contender.Work(Contender.Style.SCAN, "select * from people", 1),
          plain,
          plain,
          audited);
    }
  }

  /** In the worst case only the last table has the column. */
  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void firstConnect(Engine engine) throws SQLException, IOException {
    try (Database db = engine.create();
        Contender one = Contender.of(db.maskedUrl(rules("t1", "phone", "")));
        Contender usual = Contender.of(db.maskedUrl(rules("*", "*phone", "")));
        Contender worst = Contender.of(db.maskedUrl(rules("*", "*fax", "")))) {
      String create =
          "create table t%d (id int, a int, b int, c date, d date, name varchar(9), phone varchar(9))"
              + (engine.isMySqlFamily() ? " engine memory" : "");
      db.execute(IntStream.range(0, TABLES).mapToObj(create::formatted).toArray(String[]::new));
      db.execute("create table z (fax varchar(9))");
      System.out.println("| Work | One rule | Pattern | Pattern, found in the last table |");
      Race.print(
          "JVM start to first row, " + engine,
          Race.run(each -> each.startUp("select * from t1"), one, usual, worst));
    }
  }
}
