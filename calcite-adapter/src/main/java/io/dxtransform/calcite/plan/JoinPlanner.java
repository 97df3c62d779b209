package io.dxtransform.calcite.plan;

import com.google.common.collect.Lists;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.HashJoin;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Plans an outer join, or orders a group of adjacent inner joins by estimated size. Fields are
 * numbered as in the topmost join throughout.
 */
final class JoinPlanner {
  private final RelPlanner planner;
  private final List<RelNode> inputs = new ArrayList<>();
  private final List<Integer> offsets = new ArrayList<>();
  private final List<RexNode> conditions = new ArrayList<>();

  JoinPlanner(RelPlanner planner) {
    this.planner = planner;
  }

  /** The two operands of an equality, ordered to match the two predicates. Empty if they cannot. */
  static List<RexNode> equalityOperands(
      RexNode condition, Predicate<RexNode> first, Predicate<RexNode> second) {
    if (ExprCompiler.function(condition).equals("=")) {
      List<RexNode> sides = ((RexCall) condition).getOperands();
      for (List<RexNode> turned : Arrays.asList(sides, Lists.reverse(sides))) {
        if (first.test(turned.get(0)) && second.test(turned.get(1))) {
          return turned;
        }
      }
    }
    return Collections.emptyList();
  }

  PlanNode plan(Join join, InputRequirements required) throws SQLException {
    if (join.getJoinType() != JoinRelType.INNER) {
      return outer(join, required);
    }
    flatten(join, 0);
    conditions.addAll(required.filters());
    List<List<RexNode>> own = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      own.add(takeConditions(conditions, inputs.get(i), offsets.get(i)));
    }
    BitSet needed = required.neededWith(conditions);
    List<PlanNode> rest = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      rest.add(input(inputs.get(i), offsets.get(i), needed, own.get(i)));
    }
    rest.sort(Comparator.comparingDouble(PlanNode::rows));
    PlanNode joined = rest.remove(0);
    while (!rest.isEmpty()) {
      PlanNode sofar = joined;
      PlanNode next =
          rest.stream().filter(node -> connects(sofar, node)).findFirst().orElse(rest.get(0));
      rest.remove(next);
      PlanNode both = layout(joined, next);
      List<RexNode> ready = new ArrayList<>(conditions);
      ready.removeIf(condition -> !both.holds(InputRequirements.inputs(condition)));
      conditions.removeAll(ready);
      joined = join(joined, next, JoinRelType.INNER, ready);
    }
    return joined;
  }

  private void flatten(RelNode rel, int offset) throws SQLException {
    if (rel instanceof LogicalJoin && ((Join) rel).getJoinType() == JoinRelType.INNER) {
      Join join = (Join) rel;
      flatten(join.getLeft(), offset);
      flatten(join.getRight(), offset + width(join.getLeft()));
      conditionsOf(join).forEach(condition -> conditions.add(RexUtil.shift(condition, offset)));
    } else {
      inputs.add(rel);
      offsets.add(offset);
    }
  }

  private static List<RexNode> conditionsOf(Join join) throws SQLException {
    if (!join.getVariablesSet().isEmpty() || !join.getJoinType().projectsRight()) {
      throw SqlState.refusalByCalcite("a correlated subquery in ON");
    }
    return RelPlanner.conjuncts(join.getCondition());
  }

  private static int width(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }

  /** Removes the conditions that read no other input, and returns them in the input's numbering. */
  private static List<RexNode> takeConditions(List<RexNode> conditions, RelNode input, int offset) {
    List<RexNode> taken = new ArrayList<>();
    for (Iterator<RexNode> rest = conditions.iterator(); rest.hasNext(); ) {
      RexNode condition = rest.next();
      BitSet read = InputRequirements.inputs(condition);
      read.clear(offset, offset + width(input));
      if (read.isEmpty()) {
        taken.add(RexUtil.shift(condition, -offset));
        rest.remove();
      }
    }
    return taken;
  }

  private PlanNode input(RelNode rel, int offset, BitSet needed, List<RexNode> filters)
      throws SQLException {
    InputRequirements required =
        InputRequirements.of(needed.get(offset, offset + width(rel)), filters);
    return planner.plan(rel, required).shifted(offset);
  }

  private boolean connects(PlanNode left, PlanNode right) {
    return conditions.stream().anyMatch(condition -> !keys(condition, left, right).isEmpty());
  }

  private static List<RexNode> keys(RexNode condition, PlanNode left, PlanNode right) {
    return equalityOperands(condition, side -> reads(side, left), side -> reads(side, right));
  }

  private static boolean reads(RexNode expression, PlanNode node) {
    BitSet fields = InputRequirements.inputs(expression);
    return !fields.isEmpty() && node.holds(fields);
  }

  private PlanNode outer(Join join, InputRequirements required) throws SQLException {
    JoinRelType type = join.getJoinType();
    int offset = width(join.getLeft());
    List<RexNode> on = conditionsOf(join);
    List<RexNode> after = new ArrayList<>(required.filters());
    // In a LEFT JOIN b, WHERE can be pushed down only to a, and ON only to b.
    List<RexNode> none = new ArrayList<>();
    List<RexNode> lefts =
        takeConditions(
            type == JoinRelType.LEFT ? after : type == JoinRelType.RIGHT ? on : none,
            join.getLeft(),
            0);
    List<RexNode> rights =
        takeConditions(
            type == JoinRelType.RIGHT ? after : type == JoinRelType.LEFT ? on : none,
            join.getRight(),
            offset);
    BitSet needed = required.neededWith(after);
    needed.or(InputRequirements.inputs(on));
    PlanNode left = input(join.getLeft(), 0, needed, lefts);
    PlanNode right = input(join.getRight(), offset, needed, rights);
    return planner.filtered(join(left, right, type, on), after);
  }

  private static PlanNode layout(PlanNode left, PlanNode right) {
    return new PlanNode(left.operator(), left.slotsWith(right), left.width() + right.width(), "");
  }

  private PlanNode join(PlanNode left, PlanNode right, JoinRelType type, List<RexNode> on)
      throws SQLException {
    HashJoin.JoinSide leftSide =
        new HashJoin.JoinSide(left.operator(), 0, left.width(), type.generatesNullsOnRight());
    HashJoin.JoinSide rightSide =
        new HashJoin.JoinSide(
            right.operator(), left.width(), right.width(), type.generatesNullsOnLeft());
    List<RexNode> rest = new ArrayList<>();
    for (RexNode condition : on) {
      List<RexNode> sides = keys(condition, left, right);
      if (sides.isEmpty()) {
        rest.add(condition);
      } else {
        Domain domain = ExprCompiler.resolve((RexCall) condition).parameters().get(0);
        addKey(leftSide, left, sides.get(0), domain);
        addKey(rightSide, right, sides.get(1), domain);
      }
    }
    ExprCompiler compiler = new ExprCompiler(planner, layout(left, right));
    Expr condition = compiler.all(rest);
    // The first side's keys filter the second at its source, so an outer join's preserved side goes
    // first.
    boolean leftFirst =
        type == JoinRelType.LEFT || (type != JoinRelType.RIGHT && left.rows() <= right.rows());
    Operator operator =
        leftFirst
            ? new HashJoin(leftSide, rightSide, condition)
            : new HashJoin(rightSide, leftSide, condition);
    String title =
        type.lowerName + " join" + (rest.size() < on.size() ? " by key" : " of every pair");
    return new PlanNode(
            operator,
            left.slotsWith(right),
            left.width() + right.width(),
            title,
            leftFirst ? left : right,
            leftFirst ? right : left)
        .withSubqueries(compiler.subqueries());
  }

  private void addKey(HashJoin.JoinSide side, PlanNode node, RexNode key, Domain domain)
      throws SQLException {
    ExprCompiler compiler = new ExprCompiler(planner, node);
    side.addKey(compiler.compile(key, domain), compiler.origin(key));
  }

  PlanNode lateral(Correlate rel, BitSet needed) throws SQLException {
    if (rel.getJoinType() != JoinRelType.INNER && rel.getJoinType() != JoinRelType.LEFT) {
      throw SqlState.refusalByCalcite("this kind of lateral join");
    }
    int offset = width(rel.getLeft());
    BitSet read = needed.get(0, offset);
    read.or(TreeSummary.of(rel.getRight()).fieldsOf(rel.getVariablesSet()));
    PlanNode left = planner.plan(rel.getLeft(), InputRequirements.of(read));
    planner.outerRows().declare(rel.getCorrelationId(), rel, left);
    InputRequirements required = InputRequirements.of(needed.get(offset, width(rel)));
    PlanNode right = planner.subquery(rel.getRight(), required, true).shifted(offset);
    Operator operator =
        Operators.lateral(
            left.operator(),
            right.operator(),
            rel.getCorrelationId().getId(),
            right.width(),
            rel.getJoinType() == JoinRelType.LEFT);
    return new PlanNode(
        operator, left.slotsWith(right), left.width() + right.width(), "lateral join", left, right);
  }
}
