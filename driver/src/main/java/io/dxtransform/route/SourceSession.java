package io.dxtransform.route;

import io.dxtransform.calcite.Federation;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.guard.Command;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.StatementShape;
import io.dxtransform.plan.CatalogCheck;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Request;
import io.dxtransform.result.GuardedRows;
import io.dxtransform.rewrite.DirtyRowScanner;
import io.dxtransform.rules.Rules;
import io.dxtransform.source.CatalogCache;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A session on one source, which keeps its plans for as long as its catalog holds. */
public final class SourceSession implements Session {
  private static final int MOST_PLANS = 256;
  private static final int LONGEST_KEPT = 20_000;

  /** How often a statement is planned before the catalog counts as too restless to read. */
  private static final int ATTEMPTS = 3;

  /** Classes of SQLStates whose errors quote no row: of connections, text, state and limits. */
  private static final Pattern WITHOUT_ROWS = Pattern.compile("(08|0A|25|40|42|53|55|57)...");

  private final Source source;
  private final RowAccounting ledger;
  private final DirtyRowScanner sweeper;
  private final Router router;
  private final Diagnostics diagnostics;
  private final Map<String, Router.Routed> plans = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Federation federation;
  private long generation = -1;
  private boolean configured;

  /** The log names the rules and the dirty log, whose connections share their sweeps. */
  public SourceSession(Source source, RowAccounting ledger, boolean pushdown, String log) {
    this.source = source;
    this.ledger = ledger;
    this.sweeper = new DirtyRowScanner(source, ledger, log);
    this.diagnostics = new Diagnostics(source);
    this.router = new Router(source, sweeper, pushdown);
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  public Source source() {
    return source;
  }

  @Override
  public synchronized <T extends @Nullable Object> T inspect(
      Text text, Request request, Question<T> question) throws SQLException {
    long start = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      try {
        Router.Routed routed = routed(text, request, start);
        routed.check.require(start);
        diagnostics.planned(routed.plan);
        return question.ask(routed.plan);
      } catch (CatalogCheck.Stale e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      } catch (SQLException e) {
        throw located(e, text, request);
      }
    }
  }

  private Router.Routed routed(Text text, Request request, long start) throws SQLException {
    long now = source.cache().generation();
    if (now != generation) {
      plans.clear();
      generation = now;
    }
    String signature = request.prepared() ? request.parameters().signature() : "";
    Kept kept = (Kept) text.planned;
    if (kept != null && kept.generation == now && kept.signature.equals(signature)) {
      return kept.routed;
    }
    Router.Routed routed;
    try {
      routed = cachedOrNew(text.sql, signature, request, start);
    } catch (SQLException e) {
      // Calcite reads text that we cannot, and refuses by itself what it must.
      if (source.dialect().rewriting() != null
          || e instanceof CatalogCheck.Stale
          || SqlState.LIMIT_EXCEEDED.code().equals(e.getSQLState())) {
        throw e;
      }
      routed = null;
    }
    if (routed == null) {
      federation = federation == null ? Federation.over(source) : federation;
      Plan plan = CalcitePlan.of(federation, text.sql);
      // Calcite's plans check the catalog themselves.
      return new Router.Routed(plan, Collections.emptyList(), Integer.MAX_VALUE, false, newCheck());
    }
    text.planned = routed.reusable && request.prepared() ? new Kept(routed, now, signature) : null;
    return routed;
  }

  private CatalogCheck newCheck() {
    return new CatalogCheck(source, source.cache().track());
  }

  private Router.@Nullable Routed cachedOrNew(
      String sql, String signature, Request request, long start) throws SQLException {
    StatementShape shape =
        request.prepared() ? null : new StatementShape(Lexer.read(sql, source.dialect(), false));
    String key = shape == null ? "\0" + signature + " " + sql : shape.key();
    if (shape != null) {
      request.setLiterals(shape.literals());
    }
    Router.Routed routed = plans.get(key);
    if (routed != null) {
      return routed;
    }
    CatalogCheck check = newCheck();
    try {
      routed =
          router.route(
              shape == null ? Lexer.read(sql, source.dialect(), true) : shape.tokens(),
              request.parameters(),
              check);
    } catch (SQLException e) {
      // A refusal that rests on an old answer is as wrong as a result that does.
      if (!hasFailedTransaction(e)) {
        check.require(start);
      }
      throw e;
    } finally {
      source.cache().track();
    }
    if (routed != null && routed.reusable && key.length() <= LONGEST_KEPT) {
      plans.put(key, routed);
      if (plans.size() > MOST_PLANS) {
        plans.remove(plans.keySet().iterator().next());
      }
    }
    return routed;
  }

  @Override
  public synchronized Outcome execute(Text text, Request request) throws SQLException {
    long start = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      Router.Routed routed = null;
      try {
        Router.Routed planned = routed(text, request, start);
        request.parameters().requireAtMost(planned.parameters);
        if (planned.reads && planned.check.canFollow()) {
          planned.check.requireIfDoubtful(start, planned.plainRead != PlainRead.NO);
          // A statement that the server keeps would fail a transaction once its columns change.
          request.setCheck(
              planned.check,
              planned.plainRead == PlainRead.BY_LITERAL_KEY
                  && !source.inTransaction()
                  && !source.dialect().settings().isPooled());
        } else {
          planned.check.require(start);
        }
        routed = planned;
        return run(text, planned, request);
      } catch (SQLException e) {
        diagnostics.disturb();
        boolean stale =
            e instanceof CatalogCheck.Stale || (routed != null && hasGoneStale(routed, e));
        if (configured) {
          source.forget();
        }
        if (!stale) {
          throw routed != null && routed.mayQuoteRawValues
              ? SqlState.withheld(e)
              : located(e, text, request);
        } else if (attempt == ATTEMPTS
            || hasFailedTransaction(e)
            || (routed != null && !routed.reads)) {
          // The error may quote a row of whatever the plan's names have come to mean.
          throw new CatalogCheck.Stale();
        }
        request.requireRunning();
        request.begin(ledger.begin());
      } finally {
        request.setCheck(null, false);
      }
    }
  }

  /** Whether a statement that failed ran on a catalog that its plan was not made for. */
  private boolean hasGoneStale(Router.Routed routed, SQLException failure) throws SQLException {
    String state = String.valueOf(failure.getSQLState());
    boolean harmless = WITHOUT_ROWS.matcher(state).matches();
    if (source.connection().isClosed()
        || (harmless && (hasFailedTransaction(failure) || !state.matches("(0A|42)...")))) {
      return false;
    }
    // A setting empties the cache whether it failed or not.
    return (routed.reads || routed.commands.contains(Command.WRITE)) && !routed.check.holdsNow();
  }

  /** PostgreSQL runs nothing more in a transaction after an error of its own. */
  private boolean hasFailedTransaction(SQLException failure) throws SQLException {
    boolean ours =
        failure instanceof CatalogCheck.Stale
            || failure.getClass().getName().startsWith("java.sql.");
    return !ours
        && source.dialect().streamsOnlyInTransaction()
        && (source.connection().isClosed() || source.inTransaction());
  }

  /** Makes an error's position point into the user's text. */
  private SQLException located(SQLException error, Text text, Request request) {
    return source
        .dialect()
        .relocate(
            error,
            position -> {
              try {
                return request
                    .wire()
                    .positionIn(
                        Lexer.read(text.sql, source.dialect(), request.prepared()), position);
              } catch (SQLException e) {
                return 0;
              }
            });
  }

  private Outcome run(Text text, Router.Routed routed, Request request) throws SQLException {
    if (routed.reads) {
      Outcome outcome = diagnostics.execute(text.sql, routed, request);
      boolean locks = source.dialect().has(Trait.EXCLUSIVE_STREAMS);
      if (locks || routed.mayQuoteRawValues) {
        outcome.guard(rows -> new GuardedRows(rows, locks ? this : rows, routed.mayQuoteRawValues));
      }
      return outcome;
    }
    Outcome outcome = run(routed.commands, () -> diagnostics.execute(text.sql, routed, request));
    if (routed.commands.contains(Command.RESET)) {
      source.secure();
    }
    return outcome;
  }

  /** Runs commands and follows what they do, whether they came as text or as a JDBC call. */
  public synchronized <T> T run(List<Command> commands, Source.Work<T> work) throws SQLException {
    try {
      boolean ends = commands.contains(Command.END);
      return ends || commands.contains(Command.UNDO)
          ? source.transactions().change(ends, work)
          : work.run();
    } finally {
      commands.forEach(this::follow);
    }
  }

  private void follow(Command command) {
    boolean sets = command == Command.SETTING || command == Command.RESET;
    if (sets
        || command == Command.DDL
        || (configured && (command == Command.UNDO || command == Command.END))) {
      diagnostics.disturb();
      source.forget();
    }
    // Until its transaction ends, a setting can be undone.
    configured = sets || (configured && command != Command.END);
    if (command == Command.BEGIN) {
      source.transactions().beginByText();
    }
  }

  /** Whether a relation reaches a protected table. It throws if reading the relation is refused. */
  public boolean reaches(Name name) throws SQLException {
    return reaches("SELECT * FROM " + source.dialect().quote(name));
  }

  /** Throws the refusal that a call of a function would get. */
  public void requireCallable(Name function) throws SQLException {
    reaches("SELECT " + source.dialect().quote(function) + "()");
  }

  private synchronized boolean reaches(String sql) throws SQLException {
    long start = System.nanoTime();
    CatalogCache.Dependencies dependencies = source.cache().track();
    try {
      boolean reaches = router.reaches(sql);
      return dependencies.holdSince(start) ? reaches : router.reaches(sql);
    } catch (SQLException e) {
      if (hasFailedTransaction(e) || dependencies.holdSince(start)) {
        throw e;
      }
      return router.reaches(sql);
    }
  }

  @Override
  public Rules rules() {
    return source.rules();
  }

  @Override
  public RowAccounting ledger() {
    return ledger;
  }

  @Override
  public Map<String, Source> sources() {
    return Collections.singletonMap("", source);
  }

  @Override
  public SourceSession on(Source only) {
    return this;
  }

  /** Ends what the session started, but leaves the connection and the ledger to their owner. */
  @Override
  public void close() throws SQLException {
    try {
      sweeper.close();
    } finally {
      if (federation != null) {
        federation.close();
      }
    }
  }

  private static final class Kept {
    final Router.Routed routed;
    final long generation;
    final String signature;

    Kept(Router.Routed routed, long generation, String signature) {
      this.routed = routed;
      this.generation = generation;
      this.signature = signature;
    }
  }
}
