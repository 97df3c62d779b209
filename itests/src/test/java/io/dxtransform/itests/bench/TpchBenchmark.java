package io.dxtransform.itests.bench;

import io.dxtransform.itests.conformance.Tpch;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** TPC-H's queries on PostgreSQL, with built-in masks and filters on three of the tables. */
class TpchBenchmark {
  private static final double SCALE =
      Double.parseDouble(System.getProperty("benchmark.scale", "0.1"));

  @Test
  void run() throws SQLException, IOException {
    try (Database db = Engine.POSTGRES.create();
        Database masked = Engine.POSTGRES.create()) {
      Tpch.load(db, SCALE);
      Path rules = Project.write("rules.json", Tpch.rules(db));
      try (Connection inJvm = db.masked(rules, "pushdown=false")) {
        Tpch.copy(db, inJvm, masked, SCALE);
      }
      db.execute("vacuum analyze");
      masked.execute("vacuum analyze");
      List<double[]> results = new ArrayList<>();
      try (Contender bare = Contender.of(db.url());
          Contender copy = Contender.of(masked.url());
          Contender ours = Contender.of(db.maskedUrl(rules))) {
        for (int number = 1; number <= Tpch.QUERIES; number++) {
          Contender.Work work =
              new Contender.Work(Contender.Style.STATEMENT, Tpch.query(number), 1);
          results.addAll(Race.report("TPC-H query " + number, work, copy, bare, ours));
        }
      }
      Race.print("TPC-H geometric mean", new double[] {mean(results, 0), mean(results, 1)});
    }
  }

  private static double mean(List<double[]> results, int column) {
    return Math.exp(
        results.stream().mapToDouble(row -> Math.log(row[column])).average().orElseThrow());
  }
}
