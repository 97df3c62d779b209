package io.dxtransform.session;

import io.dxtransform.audit.AuditRecord;
import io.dxtransform.catalog.Name;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.error.SqlSupplier;
import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.DirtyRowScanner;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.Request;
import io.dxtransform.guard.Command;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.plan.PlainRead;
import io.dxtransform.planner.Redaction;
import io.dxtransform.result.GuardedRows;
import io.dxtransform.rules.Rules;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A session on one source, which keeps its plans for as long as its catalog holds. */
public final class SourceSession implements Session {

  /** How often a statement is planned before the catalog counts as too restless to read. */
  public static final int ATTEMPTS = 3;

  /** Classes of SQLStates whose errors quote no row: of connections, text, state and limits. */
  private static final Pattern WITHOUT_ROWS = Pattern.compile("(08|0A|25|40|42|53|55|57)...");

  private final Source source;
  private final RowAccounting accounting;
  private final DirtyRowScanner dirtyRows;
  private final PlanCache plans;
  private final Diagnostics diagnostics;
  private final @Nullable SqlSupplier<Session> openFallback;
  private @Nullable Session fallback;

  /** Whether a setting has changed in a transaction that may still undo it. */
  private boolean configured;

  /** The log names the rules and the dirty log, whose connections share their dirty row scans. */
  public SourceSession(
      Source source,
      RowAccounting accounting,
      boolean pushdown,
      String log,
      @Nullable SqlSupplier<Session> openFallback) {
    this.source = source;
    this.accounting = accounting;
    this.dirtyRows = new DirtyRowScanner(source, accounting, log);
    this.diagnostics = new Diagnostics(source);
    this.plans = new PlanCache(source, dirtyRows, pushdown);
    this.openFallback = openFallback;
  }

  /**
   * Answers what the planner cannot, on a source whose dialect has no rewriting. It is opened only
   * then.
   */
  private Session fallback() throws SQLException {
    fallback = fallback == null ? Objects.requireNonNull(openFallback).run() : fallback;
    return fallback;
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  public Source source() {
    return source;
  }

  @Override
  public synchronized <T> T inspect(Text text, Request request, Question<T> question)
      throws SQLException {
    long start = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      try {
        PreparedPlan prepared = prepare(text, request, start);
        if (prepared == null) {
          return fallback().inspect(text, request, question);
        }
        prepared.check.require(start);
        diagnostics.planned(prepared.plan);
        return question.ask(prepared.runner);
      } catch (CatalogCheck.Stale e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      } catch (SQLException e) {
        throw located(e, text, request);
      }
    }
  }

  /**
   * Null where the fallback must answer. It also reads text that we cannot, and refuses by itself.
   */
  private @Nullable PreparedPlan prepare(Text text, Request request, long start)
      throws SQLException {
    try {
      return plans.get(text, request, start);
    } catch (SQLException e) {
      if (source.dialect().rewriting() != null
          || openFallback == null
          || e instanceof CatalogCheck.Stale
          || SqlState.LIMIT_EXCEEDED.isStateOf(e)) {
        throw e;
      }
      return null;
    }
  }

  @Override
  public Outcome execute(Text text, Request request) throws SQLException {
    return execute(text, request, prepared -> prepared.runner.execute(request));
  }

  /** Carries out a plan that has been checked. It is asked again if that plan had gone stale. */
  public interface Carrier {
    Outcome carryOut(PreparedPlan prepared) throws SQLException;
  }

  /** The same for a gateway that sends the SQL itself, and waits for each answer. */
  public synchronized Outcome execute(Text text, Request request, Carrier carrier)
      throws SQLException {
    long start = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      PreparedPlan prepared = null;
      try {
        PreparedPlan planned = prepare(text, request, start);
        if (planned == null) {
          return fallback().execute(text, request);
        }
        request.parameters().requireAtMost(planned.plan.parameters);
        if (planned.plan.reads && planned.check.canFollow()) {
          planned.check.requireIfDoubtful(start, planned.plan.plainRead != PlainRead.NO);
          // A statement that the server keeps would fail a transaction once its columns change.
          request.setCheck(
              planned.check,
              planned.plan.plainRead == PlainRead.BY_LITERAL_KEY
                  && !source.inTransaction()
                  && !source.database().state().isPooled());
        } else {
          planned.check.require(start);
        }
        AuditRecord audit = request.audit();
        if (audit != null) {
          audit.start(planned.audited(text.sql, source.dialect()));
          request.setMayHaveMoreResults(
              planned.plan.commands.size() > 1 || planned.plan.commands.contains(Command.CALL));
        }
        prepared = planned;
        return run(text, planned, carrier);
      } catch (SQLException e) {
        boolean stale =
            e instanceof CatalogCheck.Stale || (prepared != null && hasGoneStale(prepared, e));
        failed();
        if (!stale) {
          throw prepared != null && prepared.plan.mayQuoteRawValues
              ? SqlState.withheld(e)
              : located(e, text, request);
        } else if (attempt == ATTEMPTS
            || source.hasFailedTransaction(e)
            || (prepared != null && !prepared.plan.reads)) {
          // The error may quote a row of whatever the plan's names have come to mean.
          throw new CatalogCheck.Stale();
        }
        request.requireRunning();
        request.begin(accounting.begin());
      } finally {
        request.setCheck(null, false);
      }
    }
  }

  /**
   * Plans a statement that started at the given time, for a gateway, which sends the SQL itself.
   * The gateway must check the plan, and report {@link #ran} and {@link #failed}.
   */
  public synchronized PreparedPlan plan(Text text, Request request, long start)
      throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try {
        return Objects.requireNonNull(plans.get(text, request, start));
      } catch (CatalogCheck.Stale e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** Follows what commands did to the session. */
  public synchronized void ran(List<Command> commands) {
    if (commands.contains(Command.END) || commands.contains(Command.UNDO)) {
      source.transactions().changed(commands.contains(Command.END));
    }
    commands.forEach(this::follow);
  }

  /** Says that a statement failed, which may have undone a setting. */
  public synchronized void failed() {
    diagnostics.disturb();
    if (configured) {
      source.forget();
    }
  }

  /** Whether a statement that failed ran on a catalog that its plan was not made for. */
  private boolean hasGoneStale(PreparedPlan prepared, SQLException failure) throws SQLException {
    String state = String.valueOf(failure.getSQLState());
    boolean harmless = WITHOUT_ROWS.matcher(state).matches();
    if (source.connection().isClosed()
        || (harmless && (source.hasFailedTransaction(failure) || !state.matches("(0A|42)...")))) {
      return false;
    }
    // A setting empties the cache whether it failed or not.
    return (prepared.plan.reads || prepared.plan.commands.contains(Command.WRITE))
        && !prepared.check.holdsNow();
  }

  /** Makes an error's position point into the user's text. */
  private SQLException located(SQLException error, Text text, Request request) {
    return source
        .database()
        .relocate(
            error,
            position -> {
              try {
                return request
                    .statements()
                    .positionIn(
                        Lexer.read(
                            text.sql,
                            source.dialect(),
                            request.prepared()
                                ? ParameterStyle.QUESTION_MARK
                                : ParameterStyle.NONE),
                        position);
              } catch (SQLException e) {
                return 0;
              }
            });
  }

  private Outcome run(Text text, PreparedPlan prepared, Carrier carrier) throws SQLException {
    if (prepared.plan.reads) {
      Outcome outcome = diagnostics.execute(text.sql, prepared, carrier);
      boolean locks = source.dialect().has(Trait.EXCLUSIVE_STREAMS);
      if (locks || prepared.plan.mayQuoteRawValues) {
        outcome.guard(
            rows -> new GuardedRows(rows, locks ? this : rows, prepared.plan.mayQuoteRawValues));
      }
      return outcome;
    }
    Outcome outcome =
        run(prepared.plan.commands, () -> diagnostics.execute(text.sql, prepared, carrier));
    if (prepared.plan.commands.contains(Command.RESET)) {
      source.secure();
    }
    return outcome;
  }

  /** Runs commands and follows what they do, whether they came as text or as a JDBC call. */
  public synchronized <T> T run(List<Command> commands, SqlSupplier<T> work) throws SQLException {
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
    return plans.reaches("SELECT * FROM " + source.dialect().quote(name));
  }

  /** Throws the refusal that a call of a function would get. */
  public synchronized void requireCallable(Name function) throws SQLException {
    plans.reaches("SELECT " + source.dialect().quote(function) + "()");
  }

  @Override
  public String redact(String sql) {
    return source.dialect().rewriting() == null
        ? Redaction.ofStandard(sql)
        : Redaction.of(sql, source.dialect());
  }

  @Override
  public Rules rules() {
    return source.rules();
  }

  @Override
  public RowAccounting accounting() {
    return accounting;
  }

  @Override
  public Map<String, Source> sources() {
    return Collections.singletonMap("", source);
  }

  @Override
  public SourceSession on(Source only) {
    return this;
  }

  /** Also closes the accounting and the connection, for an owner that shares them with nobody. */
  public void closeWithSource() throws SQLException {
    try {
      close();
    } finally {
      accounting.close();
      source.close();
    }
  }

  /** Ends what the session started, but leaves the connection and the accounting to their owner. */
  @Override
  public void close() throws SQLException {
    try {
      dirtyRows.close();
    } finally {
      if (fallback != null) {
        fallback.close();
      }
    }
  }
}
