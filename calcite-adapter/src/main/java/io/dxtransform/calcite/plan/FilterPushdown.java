package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.read.WhereBuilder.SourceFilter;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.InSet;
import io.dxtransform.calcite.value.Domain;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/**
 * Finds the parts of a table's filters that its source may be able to apply. For example, of {@code
 * NOT (id < 5 OR upper(name) = 'X')} it offers the source {@code id >= 5}.
 */
final class FilterPushdown {
  private static final SourceFilter NONE = where -> null;

  private final RelPlanner planner;
  private final ExprCompiler compiler;

  FilterPushdown(RelPlanner planner, ExprCompiler compiler) {
    this.planner = planner;
    this.compiler = compiler;
  }

  List<SourceFilter> conditions(List<RexNode> filters, boolean negated) throws SQLException {
    List<SourceFilter> all = new ArrayList<>();
    for (RexNode filter : filters) {
      all.add(condition(filter, negated));
    }
    return all;
  }

  /** A condition that holds wherever a filter is true, or if negated, wherever it is false. */
  private SourceFilter condition(RexNode filter, boolean negated) throws SQLException {
    if (filter instanceof RexInputRef) {
      return where -> where.compare(column(filter), "=", new Constant(!negated));
    } else if (!(filter instanceof RexCall)) {
      return NONE;
    }
    RexCall call = (RexCall) filter;
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.NOT)) {
      return condition(operands.get(0), !negated);
    } else if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
      List<SourceFilter> parts = conditions(operands, negated);
      return call.isA(SqlKind.AND) != negated
          ? where -> where.all(parts)
          : where -> where.any(parts);
    } else if (ExprCompiler.function(call).matches("[<=>]+")) {
      return comparison(call, negated);
    } else if (operands.isEmpty() || !(operands.get(0) instanceof RexInputRef)) {
      return NONE;
    }
    int column = column(operands.get(0));
    if (call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL)) {
      return where -> where.isNull(column, call.isA(SqlKind.IS_NULL) != negated);
    }
    return negated ? NONE : search(call, column);
  }

  private static int column(RexNode reference) {
    return ((RexInputRef) reference).getIndex();
  }

  private SourceFilter comparison(RexCall call, boolean negated) throws SQLException {
    int side = call.getOperands().get(0) instanceof RexInputRef ? 0 : 1;
    RexNode reference = call.getOperands().get(side);
    RexNode other = call.getOperands().get(1 - side);
    if (!(reference instanceof RexInputRef) || !ExprCompiler.isFixed(other)) {
      return NONE;
    }
    String name = ExprCompiler.function(call);
    boolean less = name.contains(side == 0 ? "<" : ">") != negated;
    boolean greater = name.contains(side == 0 ? ">" : "<") != negated;
    boolean equal = name.contains("=") != negated;
    String operator = (less ? "<" : "") + (greater ? ">" : "") + (equal ? "=" : "");
    Expr value = compiler.compile(other, ExprCompiler.resolve(call).parameters().get(0));
    return where -> where.compare(column(reference), operator, value);
  }

  private SourceFilter search(RexCall call, int column) throws SQLException {
    List<RexNode> rest = call.getOperands().subList(1, call.getOperands().size());
    SubqueryCompiler.Lazy<InSet> inSet;
    if (call instanceof RexSubQuery
        && call.isA(SqlKind.IN)
        && !TreeSummary.of(call).isCorrelated()) {
      inSet = SubqueryCompiler.inSet((RexSubQuery) call, compiler, planner);
    } else if (!rest.stream().allMatch(ExprCompiler::isFixed)) {
      return NONE;
    } else if (ExprCompiler.function(call).equals("IN")) {
      Domain domain = ExprCompiler.resolve(call).parameters().get(0);
      List<Expr> items = new ArrayList<>();
      for (RexNode item : rest) {
        items.add(compiler.compile(item, domain));
      }
      inSet = SubqueryCompiler.inSet(items);
    } else if (ExprCompiler.function(call).equals("LIKE")) {
      Expr pattern = compiler.compile(rest.get(0), Domain.TEXT);
      Expr escape = compiler.compile(rest.get(1), Domain.TEXT);
      boolean usual = escape instanceof Constant && "\\".equals(((Constant) escape).value());
      return usual ? where -> where.like(column, pattern) : NONE;
    } else {
      return NONE;
    }
    return where -> where.in(column, context -> inSet.get(context).values());
  }

  /** A guess at the share of rows that a filter keeps. */
  static double selectivity(RexNode filter) {
    if (filter.isA(SqlKind.NOT) || filter.isA(SqlKind.IS_NOT_NULL)) {
      return 0.9;
    }
    switch (ExprCompiler.function(filter)) {
      case "=":
        return 0.01;
      case "IN":
      case "LIKE":
        return 0.05;
      case "<>":
        return 0.9;
      default:
        return 0.2;
    }
  }
}
