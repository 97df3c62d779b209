package io.dxtransform.calcite.plan;

import com.google.common.collect.Lists;
import io.dxtransform.calcite.function.ScalarFunction;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.InSet;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.calcite.run.RowBuffer;
import io.dxtransform.calcite.run.RowStream;
import io.dxtransform.calcite.run.ScanHints;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/** Subqueries in expressions. One that reads no outer row runs once for the whole statement. */
final class SubqueryCompiler {
  /** The result of a subquery or an IN list. */
  interface Lazy<T> {
    T get(QueryContext context) throws SQLException;
  }

  private final RexSubQuery query;
  private final boolean correlated;
  private final List<Expr> operands = new ArrayList<>();
  private final List<Domain> domains = new ArrayList<>();
  private final Operator rows;

  private SubqueryCompiler(RexSubQuery query, ExprCompiler outer, RelPlanner planner)
      throws SQLException {
    this.query = query;
    this.correlated = TreeSummary.of(query.rel).isCorrelated();
    BitSet needed =
        query.isA(SqlKind.EXISTS) ? new BitSet() : InputRequirements.everyField(query.rel);
    PlanNode node = planner.subquery(query.rel, InputRequirements.of(needed), correlated);
    outer.subqueries().add(node);
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < needed.length(); i++) {
      Domain own = DomainTypes.domain(query.rel, i);
      Domain shared = own;
      if (!query.getOperands().isEmpty()) {
        RexNode operand = query.getOperands().get(i);
        List<Domain> both = Arrays.asList(DomainTypes.domain(operand), own);
        shared = DxFunction.resolve("=", both).parameters().get(0);
        operands.add(outer.compile(operand, shared));
      }
      domains.add(shared);
      values.add(ExprCompiler.cast(ExprCompiler.slot(node.slot(i)), own, shared));
    }
    this.rows = Operators.project(node.operator(), values);
  }

  static Expr compile(RexSubQuery query, ExprCompiler outer, RelPlanner planner)
      throws SQLException {
    SubqueryCompiler subquery = new SubqueryCompiler(query, outer, planner);
    switch (query.getKind()) {
      case EXISTS:
        Lazy<Boolean> exists = subquery.cached(subquery::exists);
        return (row, context) -> exists.get(context);
      case SCALAR_QUERY:
        Lazy<@Nullable Object[]> value = subquery.cached(subquery::onlyRow);
        return (row, context) -> value.get(context)[0];
      case IN:
        return subquery.in();
      case SOME:
        return subquery.some();
      default:
        throw SqlState.refusalByCalcite("a subquery of kind " + query.getKind());
    }
  }

  /** The values of an uncorrelated IN subquery, in the domain in which they are compared. */
  static Lazy<InSet> inSet(RexSubQuery query, ExprCompiler outer, RelPlanner planner)
      throws SQLException {
    return new SubqueryCompiler(query, outer, planner).inSet();
  }

  /** The values of an IN list that reads no row. */
  static Lazy<InSet> inSet(List<Expr> items) {
    Operator rows = Operators.values(Lists.transform(items, Collections::singletonList));
    return context ->
        context.once(rows, () -> new InSet(rows.open(context, ScanHints.ALL), 1, context));
  }

  private Lazy<InSet> inSet() {
    return cached(context -> new InSet(rows.open(context, ScanHints.ALL), domains.size(), context));
  }

  /** Runs an uncorrelated subquery once, although a filter and its scan each compile it. */
  private <T> Lazy<T> cached(Lazy<T> source) {
    RexSubQuery identity = query;
    return correlated ? source : context -> context.once(identity, () -> source.get(context));
  }

  private boolean exists(QueryContext context) throws SQLException {
    try (RowStream found = rows.open(context, ScanHints.first(1))) {
      return found.next() != null;
    }
  }

  private @Nullable Object[] onlyRow(QueryContext context) throws SQLException {
    try (RowStream found = rows.open(context, ScanHints.first(2))) {
      @Nullable Object[] first = found.next();
      if (first != null && found.next() != null) {
        throw SqlState.MANY_ROWS.error("A subquery used as a value returned more than one row.");
      }
      return first == null ? new Object[1] : first;
    }
  }

  private Expr in() {
    if (!correlated) {
      Lazy<InSet> inSet = inSet();
      return (row, context) -> inSet.get(context).contains(Expr.evalAll(operands, row, context));
    }
    return (row, context) -> {
      @Nullable Object[] values = Expr.evalAll(operands, row, context);
      return InSet.search(rows.open(context, ScanHints.ALL), values);
    };
  }

  private Expr some() throws SQLException {
    if (operands.size() != 1) {
      throw SqlState.refusalByCalcite("ANY or ALL on a row");
    }
    String operator = ((SqlQuantifyOperator) query.getOperator()).comparisonKind.sql;
    ScalarFunction comparison =
        DxFunction.resolve(operator, Collections.nCopies(2, domains.get(0)));
    Lazy<RowBuffer> candidates = cached(context -> RowBuffer.of(rows, context, ScanHints.ALL));
    return (row, context) -> {
      @Nullable Object[] pair = {operands.get(0).eval(row, context), null};
      RowBuffer all = candidates.get(context);
      context.checkRunning();
      Object found = false;
      for (int i = 0; i < all.size() && !Boolean.TRUE.equals(found); i++) {
        pair[1] = all.get(i)[0];
        Object holds = comparison.apply(pair);
        found = Boolean.FALSE.equals(holds) ? found : holds;
      }
      if (correlated) {
        all.close();
      }
      return found;
    };
  }
}
