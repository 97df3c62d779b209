package io.dxtransform.calcite.plan;

import com.google.common.collect.Ordering;
import io.dxtransform.calcite.run.Aggregator;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.run.WindowOperator;
import io.dxtransform.calcite.run.WindowOperator.FrameBound;
import io.dxtransform.calcite.run.WindowOperator.Partition;
import io.dxtransform.calcite.run.WindowOperator.WindowFunction;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Plans window functions. Each adds its keys and then its value to the end of the rows. */
final class WindowPlanner {
  private final RexOver over;
  private final ExprCompiler compiler;

  private WindowPlanner(RexOver over, ExprCompiler compiler) {
    this.over = over;
    this.compiler = compiler;
  }

  /** Computes the windows among some expressions, and tells the compiler where they are. */
  static PlanNode plan(List<RexNode> expressions, PlanNode input, ExprCompiler compiler)
      throws SQLException {
    Set<RexOver> overs = new LinkedHashSet<>();
    new RexShuttle() {
      @Override
      public RexNode visitOver(RexOver over) {
        overs.add(over);
        return over;
      }
    }.apply(expressions);
    PlanNode node = input;
    for (RexOver over : overs) {
      node = new WindowPlanner(over, compiler).add(node);
      compiler.setComputed(over, node.width() - 1);
    }
    return node;
  }

  private PlanNode add(PlanNode input) throws SQLException {
    RexWindow window = over.getWindow();
    if (over.ignoreNulls() || window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
      throw SqlState.refusalByCalcite("IGNORE NULLS or EXCLUDE in a window");
    }
    List<Expr> values = ExprCompiler.slots(IntStream.range(0, input.width()).toArray());
    List<Comparator<@Nullable Object[]>> partitioning = new ArrayList<>();
    for (RexNode key : window.partitionKeys) {
      partitioning.add(Operators.by(addKey(key, values), false, false));
    }
    List<Comparator<@Nullable Object[]>> order = new ArrayList<>();
    for (RexFieldCollation key : window.orderKeys) {
      boolean nullFirst = key.getNullDirection() == RelFieldCollation.NullDirection.FIRST;
      order.add(
          Operators.by(addKey(key.left, values), key.getDirection().isDescending(), nullFirst));
    }
    Operator operator =
        new WindowOperator(
            Operators.project(input.operator(), values),
            Ordering.compound(partitioning),
            Ordering.compound(order),
            function());
    return new PlanNode(operator, Collections.emptyMap(), values.size() + 1, "window", input);
  }

  private int addKey(RexNode key, List<Expr> values) throws SQLException {
    ExprCompiler.requireComparable(DomainTypes.domain(key));
    values.add(compiler.compile(key));
    return values.size() - 1;
  }

  private WindowFunction function() throws SQLException {
    switch (over.getKind()) {
      case ROW_NUMBER:
        return rows -> rows.current() + 1;
      case RANK:
        return rows -> rows.firstPeer() + 1;
      case DENSE_RANK:
        return Partition::denseRank;
      case PERCENT_RANK:
        return rows -> (double) rows.firstPeer() / Math.max(rows.size() - 1, 1);
      case CUME_DIST:
        return rows -> (double) (rows.lastPeer() + 1) / rows.size();
      case NTILE:
        long tiles = count(0, 1);
        return rows -> tile(rows.current(), rows.size(), tiles);
      case LAG:
      case LEAD:
        return lagOrLead();
      default:
        return framed();
    }
  }

  /** The first tiles take one row more than the rest. */
  private static long tile(long row, long rows, long tiles) {
    long small = rows / tiles;
    long inLarge = rows % tiles * (small + 1);
    return 1 + (row < inLarge ? row / (small + 1) : rows % tiles + (row - inLarge) / small);
  }

  private WindowFunction lagOrLead() throws SQLException {
    int operands = over.getOperands().size();
    long step = (operands > 1 ? count(1, 0) : 1) * (over.isA(SqlKind.LAG) ? -1 : 1);
    Expr value = value(0);
    Expr absent = operands > 2 ? value(2) : Constant.NULL;
    if (operands > 2
        && !DomainTypes.domain(over.getOperands().get(2)).widensTo(DomainTypes.domain(over))) {
      throw SqlState.refusalByCalcite("a default of another type than the value in LAG or LEAD");
    }
    return rows -> {
      long other = rows.current() + step;
      boolean exists = other >= 0 && other < rows.size();
      return exists ? rows.eval(value, other) : rows.eval(absent, rows.current());
    };
  }

  private WindowFunction framed() throws SQLException {
    FrameBound lower = bound(over.getWindow().getLowerBound(), Partition::firstPeer);
    FrameBound upper = bound(over.getWindow().getUpperBound(), Partition::lastPeer);
    FrameBound first = rows -> Math.max(lower.of(rows), 0);
    FrameBound last = rows -> Math.min(upper.of(rows), rows.size() - 1);
    if (!over.getKind().name().endsWith("_VALUE")) {
      Aggregator aggregate =
          new Aggregator(
              AggregatePlanner.accumulator(
                  over.getOperator(), over.getType(), over.getOperands().size()),
              compiler.compileAll(over.getOperands()),
              Constant.TRUE,
              over.isDistinct(),
              null);
      return rows -> rows.aggregate(aggregate, first.of(rows), last.of(rows));
    }
    Expr value = value(0);
    long nth = over.isA(SqlKind.NTH_VALUE) ? count(1, 1) : 1;
    FrameBound picked = over.isA(SqlKind.LAST_VALUE) ? last : rows -> first.of(rows) + nth - 1;
    return rows -> {
      long row = picked.of(rows);
      return row >= first.of(rows) && row <= last.of(rows) ? rows.eval(value, row) : null;
    };
  }

  private FrameBound bound(RexWindowBound bound, FrameBound peer) throws SQLException {
    if (bound.isUnbounded()) {
      return bound.isPreceding() ? rows -> 0 : Partition::size;
    } else if (bound.isCurrentRow()) {
      return over.getWindow().isRows() ? Partition::current : peer;
    } else if (!over.getWindow().isRows()) {
      throw SqlState.refusalByCalcite("RANGE with an offset");
    }
    long offset =
        count(Objects.requireNonNull(bound.getOffset()), 0) * (bound.isPreceding() ? -1 : 1);
    return rows -> rows.current() + offset;
  }

  private Expr value(int operand) throws SQLException {
    return compiler.compile(over.getOperands().get(operand), DomainTypes.domain(over));
  }

  private long count(int operand, long least) throws SQLException {
    return count(over.getOperands().get(operand), least);
  }

  private long count(RexNode node, long least) throws SQLException {
    Expr count = compiler.compile(node);
    Object known = count instanceof Constant ? ((Constant) count).value() : null;
    if (!(known instanceof Long) || (Long) known < least || (Long) known > Integer.MAX_VALUE) {
      throw SqlState.refusalByCalcite(
          "a window's count of rows that is no integer from " + least + " up");
    }
    return (Long) known;
  }
}
