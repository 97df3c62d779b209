package io.dxtransform.route;

import io.dxtransform.calcite.Federation;
import io.dxtransform.chain.Ledger;
import io.dxtransform.dialect.Name;
import io.dxtransform.error.SqlState;
import io.dxtransform.guard.Command;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Shape;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Request;
import io.dxtransform.rewrite.Sweeper;
import io.dxtransform.rules.Rules;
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

  /** What databases say of a column or table that is not, or no longer, as our catalog has it. */
  private static final Pattern STALE = Pattern.compile("42703|42P01|42S22|42S02|42122");

  private final Source source;
  private final Ledger ledger;
  private final Sweeper sweeper;
  private final Router router;
  private final Diagnostics diagnostics;
  private final Map<String, Router.Routed> plans = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Federation federation;
  private long generation = -1;
  private boolean configured;

  /** The log names the rules and the dirty log, whose connections share their sweeps. */
  public SourceSession(Source source, Ledger ledger, boolean pushdown, String log) {
    this.source = source;
    this.ledger = ledger;
    this.sweeper = new Sweeper(source, ledger, log);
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
  public synchronized Plan plan(Text text, Request request) throws SQLException {
    Plan plan = routed(text, request).plan;
    diagnostics.planned(plan);
    return plan;
  }

  private Router.Routed routed(Text text, Request request) throws SQLException {
    long now = source.generation();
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
      routed = route(text.sql, signature, request);
    } catch (SQLException e) {
      // Calcite reads text that we cannot, and refuses by itself what it must.
      if (source.dialect().rewriting() != null
          || SqlState.LIMIT_EXCEEDED.code().equals(e.getSQLState())) {
        throw e;
      }
      routed = null;
    }
    if (routed == null) {
      federation = federation == null ? Federation.over(source) : federation;
      return new Router.Routed(
          CalcitePlan.of(federation, text.sql), Collections.emptyList(), Integer.MAX_VALUE, false);
    }
    text.planned = routed.reusable && request.prepared() ? new Kept(routed, now, signature) : null;
    return routed;
  }

  private Router.@Nullable Routed route(String sql, String signature, Request request)
      throws SQLException {
    Shape shape = request.prepared() ? null : new Shape(Lexer.read(sql, source.dialect(), false));
    String key = shape == null ? "\0" + signature + " " + sql : shape.key();
    if (shape != null) {
      request.setLiterals(shape.literals());
    }
    Router.Routed routed = plans.get(key);
    if (routed == null) {
      routed =
          router.route(
              shape == null ? Lexer.read(sql, source.dialect(), true) : shape.tokens(),
              request.parameters());
      if (routed != null && routed.reusable && key.length() <= LONGEST_KEPT) {
        plans.put(key, routed);
        if (plans.size() > MOST_PLANS) {
          plans.remove(plans.keySet().iterator().next());
        }
      }
    }
    return routed;
  }

  @Override
  public synchronized Outcome execute(Text text, Request request) throws SQLException {
    try {
      return run(text, request);
    } catch (SQLException e) {
      diagnostics.disturb();
      boolean stale = STALE.matcher(String.valueOf(e.getSQLState())).matches();
      if (stale || configured) {
        source.forget();
      }
      boolean aborted =
          source.dialect().streamsOnlyInTransaction()
              && (source.transactions().begunByText()
                  || (stale && !source.connection().getAutoCommit()));
      if (!stale || aborted || !request.readsProtected()) {
        throw e;
      }
      request.begin(ledger.begin());
      return run(text, request);
    }
  }

  private Outcome run(Text text, Request request) throws SQLException {
    Router.Routed routed = routed(text, request);
    request.parameters().requireAtMost(routed.parameters);
    if (routed.reusable) {
      return diagnostics.execute(text.sql, routed, request);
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
  public synchronized boolean reaches(Name name) throws SQLException {
    source.generation();
    return router.reaches(name);
  }

  @Override
  public Rules rules() {
    return source.rules();
  }

  @Override
  public Ledger ledger() {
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
