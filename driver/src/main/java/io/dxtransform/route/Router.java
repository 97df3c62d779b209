package io.dxtransform.route;

import io.dxtransform.dialect.Trait;
import io.dxtransform.guard.CheckedStatement;
import io.dxtransform.guard.Command;
import io.dxtransform.guard.Guard;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.CatalogCheck;
import io.dxtransform.plan.Parameters;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.rewrite.DirtyRowScanner;
import io.dxtransform.rewrite.RewritePlan;
import io.dxtransform.source.Source;
import io.dxtransform.stream.StreamPlan;
import io.dxtransform.stream.TotalsPlan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the route of each statement on one source. */
final class Router {
  /** A plan, with what the session must know of it. */
  static final class Routed {
    final Plan plan;
    final List<Command> commands;
    final int parameters;
    final CatalogCheck check;

    /** Whether it only reads, so that it can run again if its result has to be thrown away. */
    final boolean reads;

    /** Whether it serves every statement of the same shape, for as long as the catalog holds. */
    final boolean reusable;

    /** Whether the source's warnings, and its errors about data, must be withheld. */
    boolean mayQuoteRawValues;

    PlainRead plainRead = PlainRead.NO;

    Routed(
        Plan plan, List<Command> commands, int parameters, boolean reusable, CatalogCheck check) {
      this.plan = plan;
      this.commands = commands;
      this.parameters = parameters;
      this.check = check;
      this.reads =
          !commands.isEmpty() && commands.stream().allMatch(command -> command == Command.QUERY);
      this.reusable = reusable && reads;
    }
  }

  private final Source source;
  private final Guard guard;
  private final DirtyRowScanner sweeper;
  private final boolean pushdown;

  Router(Source source, DirtyRowScanner sweeper, boolean pushdown) {
    this.source = source;
    this.guard = new Guard(source);
    this.sweeper = sweeper;
    this.pushdown = pushdown;
  }

  /** Null if only Calcite can answer, because the source has no dialect of ours. */
  @Nullable Routed route(List<Token> typed, Parameters parameters, CatalogCheck check)
      throws SQLException {
    List<Token> all = new ArrayList<>(typed.size());
    typed.forEach(token -> all.add(token.withOrigin(all.size() + 1)));
    Tokens tokens = new Tokens(all);
    int count = (int) all.stream().filter(token -> token.type() == Token.Type.PARAMETER).count();
    if (source.dialect().has(Trait.MYSQL_TOKENS) && Explained.describesTable(tokens)) {
      return new Routed(
          new PassPlan(all), Collections.singletonList(Command.SHOW), count, false, check);
    }
    int start = Explained.start(tokens);
    CheckedStatement cleared =
        guard.clear(
            start == 0 ? tokens : new Tokens(tokens.slice(start, all.size())),
            parameters.typeNames());
    List<Command> commands = cleared.commands();
    Planning planning = new Planning(source, guard, cleared, parameters, pushdown);
    PlainRead plainRead =
        start == 0 && !cleared.runsUserCode()
            ? PlainRead.of(cleared.outline(), planning.conditions(), planning.origins())
            : PlainRead.NO;
    if (!cleared.reaches()) {
      List<Token> sent = new ArrayList<>(all.subList(0, start));
      sent.addAll(cleared.tokens());
      Routed routed =
          new Routed(new PassPlan(sent), commands, count, !cleared.quotesLiterals(), check);
      routed.plainRead = plainRead;
      return routed;
    }
    Plan plan = StreamPlan.of(planning);
    boolean reusable = !cleared.quotesLiterals();
    if (plan == null && source.dialect().rewriting() != null) {
      RewritePlan rewritten = new RewritePlan(planning, sweeper);
      Plan totals = rewritten.stagesRows() ? TotalsPlan.of(planning, rewritten) : null;
      plan = totals == null ? rewritten : totals;
      reusable &= !rewritten.quotesLiterals();
    }
    if (plan == null) {
      return null;
    }
    Routed routed =
        new Routed(start == 0 ? plan : new ExplainPlan(plan), commands, count, reusable, check);
    routed.plainRead = plainRead;
    routed.mayQuoteRawValues = planning.mayQuoteRawValues();
    return routed;
  }

  /** Whether a query of ours reaches a protected table. It throws if the query is refused. */
  boolean reaches(String sql) throws SQLException {
    return guard
        .clear(new Tokens(Lexer.read(sql, source.dialect(), false)), Collections.emptySet())
        .reaches();
  }
}
