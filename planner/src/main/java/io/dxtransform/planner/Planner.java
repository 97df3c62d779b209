package io.dxtransform.planner;

import io.dxtransform.dialect.Trait;
import io.dxtransform.guard.CheckedStatement;
import io.dxtransform.guard.Command;
import io.dxtransform.guard.Guard;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.ParameterKinds;
import io.dxtransform.plan.PlainRead;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.planner.context.Describer;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.planner.rewrite.ColumnsRead;
import io.dxtransform.planner.rewrite.RewritePlanner;
import io.dxtransform.planner.stream.StreamPlanner;
import io.dxtransform.protection.ProtectedCatalog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a statement's text into a plan, or refuses it. It runs nothing, and learns of the source
 * only through the catalog, the dialect and the describer that it is given.
 */
public final class Planner {
  private final ProtectedCatalog catalog;
  private final Guard guard;
  private final Describer describer;
  private final boolean pushdown;

  /** Without pushdown, no step runs in SQL. */
  public Planner(ProtectedCatalog catalog, Describer describer, boolean pushdown) {
    this.catalog = catalog;
    this.guard = new Guard(catalog);
    this.describer = describer;
    this.pushdown = pushdown;
  }

  /** Null if the statement needs a rewrite that the dialect cannot write. */
  public @Nullable Plan plan(String text, ParameterStyle style, ParameterKinds parameters)
      throws SQLException {
    return plan(Lexer.read(text, catalog.dialect(), style), parameters);
  }

  /** The same for text that has been read. Literals with a slot may differ in each execution. */
  public @Nullable Plan plan(List<Token> typed, ParameterKinds parameters) throws SQLException {
    List<Token> all = new ArrayList<>(typed.size());
    guard.showAsQuery(typed).forEach(token -> all.add(token.withOrigin(all.size() + 1)));
    Tokens tokens = new Tokens(all);
    int count =
        all.stream()
            .filter(token -> token.type() == Token.Type.PARAMETER)
            .mapToInt(Token::slot)
            .max()
            .orElse(0);
    if (catalog.dialect().has(Trait.DESCRIBE_TABLE) && ExplainSyntax.describesTable(tokens)) {
      return new Plan(
          pass(new Sql().add(all)),
          Collections.singletonList(Command.SHOW),
          count,
          false,
          false,
          false,
          PlainRead.NO,
          Collections.emptyMap());
    }
    int start = ExplainSyntax.start(tokens);
    CheckedStatement checked =
        guard.check(
            start == 0 ? tokens : new Tokens(tokens.slice(start, all.size())),
            parameters.typeNames());
    PlanningContext planning =
        new PlanningContext(catalog, guard, describer, checked, parameters, pushdown);
    PlainRead plainRead =
        start == 0 && !checked.runsUserCode()
            ? PlainRead.of(checked.outline(), planning.conditions(), planning.origins())
            : PlainRead.NO;
    Map<String, Set<String>> read =
        catalog.rules().auditPath() == null
            ? Collections.emptyMap()
            : ColumnsRead.of(planning, checked.readIndirectly());
    boolean fitsOtherLiterals = !checked.quotesLiterals();
    QueryPlan query =
        checked.reaches()
            ? (describer.streams() ? StreamPlanner.plan(planning) : null)
            : pass(new Sql().add(all.subList(0, start)).add(checked.tokens()));
    if (query == null && catalog.dialect().rewriting() != null) {
      RewritePlanner rewrite = RewritePlanner.withLateSteps(planning);
      query = rewrite.plan();
      fitsOtherLiterals &= !rewrite.quotesLiterals();
    }
    boolean explains = checked.reaches() && start > 0;
    boolean mayQuote = checked.reaches() && planning.mayQuoteRawValues();
    return query == null
        ? null
        : new Plan(
            query,
            checked.commands(),
            count,
            explains,
            fitsOtherLiterals,
            mayQuote,
            plainRead,
            read);
  }

  private static QueryPlan pass(Sql sql) {
    return new QueryPlan.Builder().build(sql, sql);
  }

  /** Whether a query reaches a protected table. It throws if the query is refused. */
  public boolean reaches(String sql) throws SQLException {
    return guard
        .check(new Tokens(Lexer.read(sql, catalog.dialect())), Collections.emptySet())
        .reaches();
  }
}
