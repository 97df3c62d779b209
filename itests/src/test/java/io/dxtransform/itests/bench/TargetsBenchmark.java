package io.dxtransform.itests.bench;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** The main figures: the bare driver, ours and ShardingSphere on a million rows in PostgreSQL. */
class TargetsBenchmark {
  private static final int ROWS = 1_000_000;
  private static final String AVIATOR =
      """
      {"name": "dx_aviator", "parameter": {"column": "phone", "code": "s.overlay(phone, '****', 3, 7)"}},
      {"name": "dx_aviator", "parameter": {"column": "id_card", "code": "s.overlay(id_card, '********', 6, 14)"}},
      {"name": "dx_digest", "parameter": {"column": "email", "paras": ["md5", "toLowerCase"]}}
      """;
  private static final String PEER =
      """
      dataSources:
        ds:
          dataSourceClassName: com.zaxxer.hikari.HikariDataSource
          driverClassName: org.postgresql.Driver
          jdbcUrl: %s
          username: %s
          password: %s
      rules:
      - !SINGLE
        tables: ["*.*.*"]
      - !MASK
        tables:
          people:
            columns:
              phone: {maskAlgorithm: phone}
              id_card: {maskAlgorithm: card}
              email: {maskAlgorithm: digest}
        maskAlgorithms:
          phone: {type: MASK_FROM_X_TO_Y, props: {from-x: 3, to-y: 6, replace-char: '*'}}
          card: {type: MASK_FROM_X_TO_Y, props: {from-x: 6, to-y: 13, replace-char: '*'}}
          digest: {type: MD5}
      """;

  private final Contender.Work scan =
      new Contender.Work(Contender.Style.SCAN, "select * from people", 1);
  private final Contender.Work join =
      new Contender.Work(
          Contender.Style.STATEMENT,
          "select p.city, count(*), sum(o.amount), max(p.phone) from people p join orders o on o.person_id = p.id group by p.city",
          1);

  @Test
  void run() throws SQLException, IOException {
    try (Database db = load(false);
        Database masked = load(true);
        Contender bare = Contender.of(db.url());
        Contender copy = Contender.of(masked.url());
        Contender ours = Contender.of(db.maskedUrl(People.rules(People.BUILT_IN)));
        Contender groovy = Contender.of(db.maskedUrl(People.rules(People.GROOVY)));
        Contender aviator = Contender.of(db.maskedUrl(People.rules(AVIATOR)));
        Contender plugin = Contender.of(db.maskedUrl(MaskPlugin.rules()));
        Contender peer =
            Contender.peer(
                Project.write(
                    "peer.yaml", PEER.formatted(db.bareUrl(), db.user(), Database.PASSWORD)))) {
      System.out.println("| Work | Bare driver | dxtransform | ShardingSphere |");
      Race.report("Scan, built-in steps", scan, copy, bare, ours, peer);
      Race.report("Scan, Groovy", scan, copy, bare, groovy);
      Race.report("Scan, Aviator", scan, copy, bare, aviator);
      Race.report("Scan, plugin", scan, copy, bare, plugin);
      Race.report(
          "Prepared key lookup",
          lookups(Contender.Style.PREPARED, "people"),
          copy,
          bare,
          ours,
          peer);
      Race.report(
          "Key lookup, new literal",
          lookups(Contender.Style.STATEMENT, "people"),
          copy,
          bare,
          ours,
          peer);
      Race.report(
          "No protected table, prepared",
          lookups(Contender.Style.PREPARED, "orders"),
          copy,
          bare,
          ours,
          peer);
      Race.report(
          "No protected table, new literal",
          lookups(Contender.Style.STATEMENT, "orders"),
          copy,
          bare,
          ours,
          peer);
      Race.report("Join and aggregate, built-in steps", join, copy, bare, ours);
      Race.report("Join and aggregate, Groovy", join, copy, bare, groovy);
      if (Race.wanted("JVM start")) {
        Race.print(
            "JVM start to first row",
            Race.run(each -> each.startUp("select * from people where id = 1"), bare, ours, peer));
      }
    }
  }

  private static Contender.Work lookups(Contender.Style style, String table) {
    return new Contender.Work(style, "select * from " + table + " where id = ?", 20_000, ROWS);
  }

  private static Database load(boolean masked) throws SQLException {
    Database db = Engine.POSTGRES.create();
    People.create(db, "people", ROWS, masked);
    db.execute(
        "create table orders (id bigint primary key, person_id bigint, amount numeric(12, 2))",
        "insert into orders select i, 1 + i * 31 % "
            + ROWS
            + ", i % 997 * 1.13 from "
            + People.numbers(db, ROWS),
        "vacuum analyze");
    return db;
  }
}
