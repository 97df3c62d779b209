package io.dxtransform.calcite.plan;

import com.google.common.collect.Lists;
import io.dxtransform.calcite.function.Accumulator;
import io.dxtransform.calcite.function.Aggregates;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.Fold;
import io.dxtransform.calcite.run.Grouping;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.QueryError;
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
final class Groupings {
  private Groupings() {}

  static PlanNode plan(Aggregate rel, InputRequirements request, Relations relations)
      throws SQLException {
    List<Integer> keys = rel.getGroupSet().asList();
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode filter : request.filters()) {
      if (Aggregate.isSimple(rel)
          && !keys.isEmpty()
          && InputRequirements.inputs(filter).length() <= keys.size()) {
        moved.add(onInput(filter, keys));
      } else {
        staying.add(filter);
      }
    }
    BitSet needed = request.neededWith(staying);
    BitSet read = rel.getGroupSet().toBitSet();
    for (AggregateCall call : calls(rel, needed)) {
      requireOwnRows(call, rel.getInput());
      call.getArgList().forEach(read::set);
      call.getCollation().getKeys().forEach(read::set);
      if (call.hasFilter()) {
        read.set(call.filterArg);
      }
    }
    PlanNode input = relations.plan(rel.getInput(), InputRequirements.of(read, moved));

    List<Expr> values = new ArrayList<>();
    for (int key : keys) {
      Expressions.requireComparable(DomainTypes.domain(rel.getInput(), key));
      values.add(Expressions.slot(values.size()));
    }
    List<Fold> folds = new ArrayList<>();
    for (AggregateCall call : calls(rel, needed)) {
      if (call.getAggregation().getKind() == SqlKind.GROUPING) {
        values.add(grouping(call, rel));
      } else {
        folds.add(fold(call, rel.getInput(), input));
        values.add(Expressions.slot(keys.size() + folds.size()));
      }
    }
    List<BitSet> sets = new ArrayList<>();
    for (ImmutableBitSet set : rel.getGroupSets()) {
      sets.add(ImmutableBitSet.of(Lists.transform(set.asList(), keys::indexOf)).toBitSet());
    }
    Operator grouped =
        new Grouping(input.operator(), keys.stream().mapToInt(input::slot).toArray(), sets, folds);
    int[] origins = IntStream.range(0, values.size()).map(i -> i < keys.size() ? i : -1).toArray();
    needed.set(0, keys.size());
    PlanNode node =
        new PlanNode(
            Operators.project(grouped, values, origins),
            PlanNode.packed(needed),
            values.size(),
            "group",
            input);
    return relations.filtered(keys.isEmpty() ? node.expecting(1, 1) : node.keeping(0.5), staying);
  }

  private static List<AggregateCall> calls(Aggregate rel, BitSet fields) {
    return fields.stream()
        .filter(field -> field >= rel.getGroupCount())
        .mapToObj(field -> rel.getAggCallList().get(field - rel.getGroupCount()))
        .collect(Collectors.toList());
  }

  /** An aggregate of only an outer query's columns belongs to that query, which Calcite misses. */
  private static void requireOwnRows(AggregateCall call, RelNode input) throws SQLException {
    if (input instanceof Project) {
      List<RexNode> arguments =
          Lists.transform(call.getArgList(), ((Project) input).getProjects()::get);
      Walk walk = Walk.over(arguments);
      if (InputRequirements.inputs(arguments).isEmpty()
          && walk.isCorrelated()
          && walk.fieldsOf(input.getVariablesSet()).isEmpty()) {
        throw QueryError.unsupported("an aggregate of an outer query's columns in a subquery");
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

  private static Fold fold(AggregateCall call, RelNode rel, PlanNode input) throws SQLException {
    List<RelFieldCollation> order = call.getCollation().getFieldCollations();
    for (int argument : call.isDistinct() ? call.getArgList() : Collections.<Integer>emptyList()) {
      Expressions.requireComparable(DomainTypes.domain(rel, argument));
    }
    return new Fold(
        accumulator(call.getAggregation(), call.getType(), call.getArgList().size()),
        Expressions.slots(call.getArgList().stream().mapToInt(input::slot).toArray()),
        call.hasFilter() ? Expressions.slot(input.slot(call.filterArg)) : Constant.TRUE,
        call.isDistinct(),
        order.isEmpty() ? null : Relations.order(order, rel, input));
  }

  static Supplier<Accumulator> accumulator(SqlOperator operator, RelDataType type, int arguments)
      throws SQLException {
    Aggregates function = Aggregates.named(operator.getName());
    boolean counts = operator.getKind() == SqlKind.COUNT && arguments <= 1;
    if (function == null || !(counts || operator instanceof OwnAggregate)) {
      throw QueryError.unsupported("this form of " + operator.getName());
    }
    Domain result = DomainTypes.domain(type);
    return () -> function.start(result);
  }
}
