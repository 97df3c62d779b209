package io.dxtransform.calcite.plan;

import com.google.common.collect.Lists;
import io.dxtransform.calcite.function.Accumulator;
import io.dxtransform.calcite.function.AggregateFunction;
import io.dxtransform.calcite.run.Aggregator;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.HashAggregation;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans GROUP BY, DISTINCT and aggregates. */
final class AggregatePlanner {
  private AggregatePlanner() {}

  static PlanNode plan(Aggregate rel, InputRequirements required, RelPlanner planner)
      throws SQLException {
    List<Integer> keys = rel.getGroupSet().asList();
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode filter : required.filters()) {
      if (Aggregate.isSimple(rel)
          && !keys.isEmpty()
          && InputRequirements.inputs(filter).length() <= keys.size()) {
        moved.add(onInput(filter, keys));
      } else {
        staying.add(filter);
      }
    }
    BitSet needed = required.neededWith(staying);
    BitSet read = rel.getGroupSet().toBitSet();
    for (AggregateCall call : calls(rel, needed)) {
      requireOwnRows(call, rel.getInput());
      call.getArgList().forEach(read::set);
      call.getCollation().getKeys().forEach(read::set);
      if (call.hasFilter()) {
        read.set(call.filterArg);
      }
    }
    PlanNode input = planner.plan(rel.getInput(), InputRequirements.of(read, moved));

    List<Expr> values = new ArrayList<>();
    for (int key : keys) {
      ExprCompiler.requireComparable(DomainTypes.domain(rel.getInput(), key));
      values.add(ExprCompiler.slot(values.size()));
    }
    List<Aggregator> aggregators = new ArrayList<>();
    for (AggregateCall call : calls(rel, needed)) {
      if (call.getAggregation().getKind() == SqlKind.GROUPING) {
        values.add(grouping(call, rel));
      } else {
        aggregators.add(aggregator(call, rel.getInput(), input));
        values.add(ExprCompiler.slot(keys.size() + aggregators.size()));
      }
    }
    List<BitSet> sets = new ArrayList<>();
    for (ImmutableBitSet set : rel.getGroupSets()) {
      sets.add(ImmutableBitSet.of(Lists.transform(set.asList(), keys::indexOf)).toBitSet());
    }
    Operator grouped =
        new HashAggregation(
            input.operator(), keys.stream().mapToInt(input::slot).toArray(), sets, aggregators);
    int[] origins = IntStream.range(0, values.size()).map(i -> i < keys.size() ? i : -1).toArray();
    needed.set(0, keys.size());
    PlanNode node =
        new PlanNode(
            Operators.project(grouped, values, origins),
            PlanNode.packed(needed),
            values.size(),
            "group",
            input);
    return planner.filtered(
        keys.isEmpty() ? node.withEstimate(1, 1) : node.withSelectivity(0.5), staying);
  }

  private static List<AggregateCall> calls(Aggregate rel, BitSet fields) {
    return fields.stream()
        .filter(field -> field >= rel.getGroupCount())
        .mapToObj(field -> rel.getAggCallList().get(field - rel.getGroupCount()))
        .collect(Collectors.toList());
  }

  /**
   * In {@code SELECT (SELECT sum(c.x) FROM o) FROM c}, SQL sums over c, but Calcite would over o.
   */
  private static void requireOwnRows(AggregateCall call, RelNode input) throws SQLException {
    if (input instanceof Project) {
      List<RexNode> arguments =
          Lists.transform(call.getArgList(), ((Project) input).getProjects()::get);
      TreeSummary references = TreeSummary.of(arguments);
      if (InputRequirements.inputs(arguments).isEmpty()
          && references.isCorrelated()
          && references.fieldsOf(input.getVariablesSet()).isEmpty()) {
        throw SqlState.refusalByCalcite("an aggregate of an outer query's columns in a subquery");
      }
    }
  }

  private static RexNode onInput(RexNode filter, List<Integer> keys) {
    return filter.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef key) {
            return new RexInputRef(keys.get(key.getIndex()), key.getType());
          }
        });
  }

  /** GROUPING has a bit for each argument, which is set where the row's set leaves it out. */
  private static Expr grouping(AggregateCall call, Aggregate rel) {
    long[] bySet = new long[rel.getGroupSets().size()];
    for (int set = 0; set < bySet.length; set++) {
      for (int argument : call.getArgList()) {
        bySet[set] = bySet[set] << 1 | (rel.getGroupSets().get(set).get(argument) ? 0 : 1);
      }
    }
    int slot = rel.getGroupCount();
    return (row, context) -> bySet[((Long) Objects.requireNonNull(row[slot])).intValue()];
  }

  private static Aggregator aggregator(AggregateCall call, RelNode rel, PlanNode input)
      throws SQLException {
    List<RelFieldCollation> order = call.getCollation().getFieldCollations();
    for (int argument : call.isDistinct() ? call.getArgList() : Collections.<Integer>emptyList()) {
      ExprCompiler.requireComparable(DomainTypes.domain(rel, argument));
    }
    return new Aggregator(
        accumulator(call.getAggregation(), call.getType(), call.getArgList().size()),
        ExprCompiler.slots(call.getArgList().stream().mapToInt(input::slot).toArray()),
        call.hasFilter() ? ExprCompiler.slot(input.slot(call.filterArg)) : Constant.TRUE,
        call.isDistinct(),
        order.isEmpty() ? null : RelPlanner.order(order, rel, input));
  }

  static Supplier<Accumulator> accumulator(SqlOperator operator, RelDataType type, int arguments)
      throws SQLException {
    AggregateFunction function = AggregateFunction.named(operator.getName());
    boolean counts = operator.getKind() == SqlKind.COUNT && arguments <= 1;
    if (function == null || !(counts || operator instanceof DxAggregate)) {
      throw SqlState.refusalByCalcite("this form of " + operator.getName());
    }
    Domain result = DomainTypes.domain(type);
    return () -> function.start(result);
  }
}
