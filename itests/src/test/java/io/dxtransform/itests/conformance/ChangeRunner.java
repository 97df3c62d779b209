package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs statements through the driver, lets the owner change the catalog, and runs the same
 * statements again. The copy is read in autocommit, so it answers by the new catalog.
 */
final class ChangeRunner {
  /** pgjdbc prepares a statement on the server at its fifth run. */
  private static final int RUNS_UNTIL_PREPARED = 6;

  private static final long TRUSTED_MILLIS = 1050;

  private enum Transaction {
    AUTOCOMMIT(Connection.TRANSACTION_NONE),
    READ_COMMITTED(Connection.TRANSACTION_READ_COMMITTED),
    REPEATABLE_READ(Connection.TRANSACTION_REPEATABLE_READ);

    final int isolation;

    Transaction(int isolation) {
      this.isolation = isolation;
    }

    static Transaction inTurn(long turn) {
      return values()[Math.floorMod(turn, values().length)];
    }
  }

  private final World world;
  private final Engine engine;
  private final Dice dice;
  private final Trial trial;
  private final List<Statements.Template> templates;
  private final Coverage coverage;

  ChangeRunner(World world, Trial trial, List<Statements.Template> templates, Coverage coverage) {
    this.world = world;
    this.engine = world.engine();
    this.dice = world.dice();
    this.trial = trial;
    this.templates = templates;
    this.coverage = coverage;
  }

  /** Three seeds in a row run each change in each kind of transaction. */
  void run(List<Change> changes, long seed) throws SQLException, InterruptedException {
    List<Change> slow = changes.stream().filter(change -> change.is("trusted")).toList();
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      if (!slow.contains(change)) {
        run(change.numbered(i), Transaction.inTurn(seed + i));
      } else if (slow.indexOf(change) == Math.floorMod(seed + (seed - 1) / 4, slow.size())) {
        // Each of these takes a second, so the seeds share them out. The shift after every four
        // seeds lets each meet each login.
        run(change.numbered(i), Transaction.inTurn(seed));
      }
    }
  }

  private void run(Change change, Transaction transaction)
      throws SQLException, InterruptedException {
    world.owner().inBoth(change.all("before"));
    for (String sql : change.all("session")) {
      trial.set(sql);
    }
    List<Query> direct = directQueries(change);
    List<Query> queries = new ArrayList<>(direct);
    // The first statement after the change is the one that meets what the driver has cached.
    queries.add(dice.below(queries.size() + 1), generated(change));
    queries.add(dice.below(queries.size() + 1), generated(change));

    Map<Query, Answer> earlier = new HashMap<>();
    for (Query query : queries) {
      boolean prepared = query.parameters() != null && engine == Engine.POSTGRES;
      trial.warmUp(query, prepared ? RUNS_UNTIL_PREPARED : 1);
      // With the same text, H2 would later answer from its cache of parsed statements.
      earlier.put(
          query, trial.onCopy(new Query(query.sql() + " ", query.parameters(), query.ordered())));
    }
    boolean readsFirst = transaction != Transaction.AUTOCOMMIT && change.is("unlocked");
    if (transaction != Transaction.AUTOCOMMIT) {
      trial.begin(transaction.isolation);
      if (readsFirst) {
        queries.forEach(query -> trial.warmUp(query, 1));
      }
      // Takes the snapshot, and locks nothing that the change needs.
      trial.requireAnswer(new Query("select count(*) from towns"));
    }
    world.owner().inBoth(change.all("change"));
    if (change.is("trusted")) {
      Thread.sleep(TRUSTED_MILLIS);
    }

    boolean unseen = change.makesViewOrRoutine() && !world.showsDefinitions();
    boolean mayRefuse = unseen || change.is("refusable");
    for (Query query : queries) {
      boolean prepared = query.parameters() != null;
      // The database itself may keep a plan, or its view of the catalog, if no lock tells it more.
      boolean mayLag = readsFirst || (change.is("unlocked") && (prepared || engine == Engine.H2));
      trial.describe("after \"" + change.name() + "\" in " + transaction);
      Trial.Verdict verdict =
          trial.afterChange(query, mayRefuse, mayLag ? earlier.get(query) : null);
      if (direct.contains(query) && !verdict.isValid()) {
        throw new AssertionError(change.name() + ": " + query, verdict.copy().error());
      }
      boolean answered = verdict.isAnsweredWithRows();
      if (!unseen) {
        coverage.expect(change.name(), mayRefuse ? verdict.isValid() : answered);
      }
      if (engine == Engine.POSTGRES) {
        coverage.expect("notice from a routine", answered && verdict.driver().get(0).shows("saw "));
      }
      coverage.expect((prepared ? "prepared" : "plain") + " after DDL in " + transaction, answered);
    }
    trial.reset();
    world.owner().inBoth(change.all("after"));
  }

  /** Statements that show all that the change brings about. */
  private List<Query> directQueries(Change change) {
    List<String> texts = new ArrayList<>();
    change.all("read").forEach(name -> texts.add("select * from " + name));
    for (String call : change.all("call")) {
      String table = dice.pick("plain", "cards");
      texts.add("select a.id, " + call.replace("@", "a.") + " as n from " + table + " a");
    }
    return texts.stream()
        .map(sql -> new Query(sql, dice.oneIn(2) ? List.of() : null, false))
        .toList();
  }

  private Query generated(Change change) {
    List<String> names = change.is("read") ? change.all("read") : List.of("cards", "plain");
    List<Table> relations = names.stream().map(name -> new Table(name, World.FIRST, "")).toList();
    List<Statements.Template> fitting =
        templates.stream()
            .filter(template -> !template.text().contains("people"))
            .filter(template -> !change.is("call") || template.hasRisk())
            .toList();
    return Statements.generate(engine, dice, relations, change.all("call"), dice.pick(fitting));
  }
}
