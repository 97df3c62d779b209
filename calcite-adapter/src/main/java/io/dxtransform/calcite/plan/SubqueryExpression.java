package io.dxtransform.calcite.plan;

import com.google.common.collect.Lists;
import io.dxtransform.calcite.function.Overload;
import io.dxtransform.calcite.run.Buffer;
import io.dxtransform.calcite.run.Context;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.Members;
import io.dxtransform.calcite.run.Memory;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.run.RowStream;
import io.dxtransform.calcite.run.ScanHints;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.QueryError;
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
final class SubqueryExpression {
  /** What a subquery or list gives. */
  interface Source<T> {
    T get(Context context) throws SQLException;
  }

  private final RexSubQuery query;
  private final boolean correlated;
  private final List<Expr> sought = new ArrayList<>();
  private final List<Domain> domains = new ArrayList<>();
  private final Operator rows;

  private SubqueryExpression(RexSubQuery query, Expressions outer, Relations relations)
      throws SQLException {
    this.query = query;
    this.correlated = Walk.over(query.rel).isCorrelated();
    BitSet needed =
        query.isA(SqlKind.EXISTS) ? new BitSet() : InputRequirements.everyField(query.rel);
    PlanNode node = relations.subquery(query.rel, InputRequirements.of(needed), correlated);
    outer.subqueries().add(node);
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < needed.length(); i++) {
      Domain own = DomainTypes.domain(query.rel, i);
      Domain shared = own;
      if (!query.getOperands().isEmpty()) {
        RexNode operand = query.getOperands().get(i);
        List<Domain> both = Arrays.asList(DomainTypes.domain(operand), own);
        shared = OwnFunction.resolve("=", both).parameters().get(0);
        sought.add(outer.compile(operand, shared));
      }
      domains.add(shared);
      values.add(Expressions.cast(Expressions.slot(node.slot(i)), own, shared));
    }
    this.rows = Operators.project(node.operator(), values);
  }

  static Expr compile(RexSubQuery query, Expressions outer, Relations relations)
      throws SQLException {
    SubqueryExpression subquery = new SubqueryExpression(query, outer, relations);
    switch (query.getKind()) {
      case EXISTS:
        Source<Boolean> exists = subquery.kept(subquery::exists);
        return (row, context) -> exists.get(context);
      case SCALAR_QUERY:
        Source<@Nullable Object[]> value = subquery.kept(subquery::onlyRow);
        return (row, context) -> value.get(context)[0];
      case IN:
        return subquery.in();
      case SOME:
        return subquery.some();
      default:
        throw QueryError.unsupported("a subquery of kind " + query.getKind());
    }
  }

  /** The values of an uncorrelated IN subquery, in the domain in which they are compared. */
  static Source<Members> members(RexSubQuery query, Expressions outer, Relations relations)
      throws SQLException {
    return new SubqueryExpression(query, outer, relations).members();
  }

  /** The values of an IN list that reads no row. */
  static Source<Members> members(List<Expr> items) {
    Operator rows = Operators.values(Lists.transform(items, Collections::singletonList));
    return context ->
        context.once(rows, () -> new Members(rows.open(context, ScanHints.ALL), context.share()));
  }

  private Source<Members> members() {
    return kept(context -> new Members(rows.open(context, ScanHints.ALL), context.share()));
  }

  /** A filter and the scan below it compile a subquery apart, and share its one run. */
  private <T> Source<T> kept(Source<T> source) {
    RexSubQuery identity = query;
    return correlated ? source : context -> context.once(identity, () -> source.get(context));
  }

  private boolean exists(Context context) throws SQLException {
    try (RowStream found = rows.open(context, ScanHints.first(1))) {
      return found.next() != null;
    }
  }

  private @Nullable Object[] onlyRow(Context context) throws SQLException {
    try (RowStream found = rows.open(context, ScanHints.first(2))) {
      @Nullable Object[] first = found.next();
      if (first != null && found.next() != null) {
        throw QueryError.MANY_ROWS.error("A subquery used as a value returned more than one row.");
      }
      return first == null ? new Object[1] : first;
    }
  }

  private Expr in() {
    if (!correlated) {
      Source<Members> members = members();
      return (row, context) -> members.get(context).contains(Expr.evalAll(sought, row, context));
    }
    return (row, context) -> {
      Memory.Share share = context.share();
      @Nullable Object[] values = Expr.evalAll(sought, row, context);
      Boolean found = new Members(rows.open(context, ScanHints.ALL), share).contains(values);
      share.release();
      return found;
    };
  }

  private Expr some() throws SQLException {
    if (sought.size() != 1) {
      throw QueryError.unsupported("ANY or ALL on a row");
    }
    String operator = ((SqlQuantifyOperator) query.getOperator()).comparisonKind.sql;
    Overload comparison = OwnFunction.resolve(operator, Collections.nCopies(2, domains.get(0)));
    Source<Buffer> candidates = kept(context -> Buffer.of(rows, context, ScanHints.ALL));
    return (row, context) -> {
      @Nullable Object[] pair = {sought.get(0).eval(row, context), null};
      Buffer all = candidates.get(context);
      context.checkRunning();
      Object found = false;
      for (int i = 0; i < all.rows().size() && !Boolean.TRUE.equals(found); i++) {
        pair[1] = all.rows().get(i)[0];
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
