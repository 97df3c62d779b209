package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.run.SetOperators;
import io.dxtransform.calcite.value.Domain;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Plans UNION, INTERSECT and EXCEPT. */
final class SetOpPlanner {
  private SetOpPlanner() {}

  static PlanNode plan(SetOp rel, InputRequirements required, RelPlanner planner)
      throws SQLException {
    boolean unionAll = rel.all && rel.kind == SqlKind.UNION;
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode filter : required.filters()) {
      boolean moves =
          unionAll
              && !TreeSummary.of(filter).hasSubquery()
              && InputRequirements.inputs(filter).stream().allMatch(field -> isUniform(rel, field));
      (moves ? moved : staying).add(filter);
    }
    BitSet needed = unionAll ? required.neededWith(staying) : InputRequirements.everyField(rel);
    List<PlanNode> nodes = new ArrayList<>();
    List<Operator> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      PlanNode node = planner.plan(input, InputRequirements.of(needed, moved));
      List<Expr> values = new ArrayList<>();
      for (int field : needed.stream().toArray()) {
        Domain domain = DomainTypes.domain(rel, field);
        if (!unionAll) {
          ExprCompiler.requireComparable(domain);
        }
        Expr value = ExprCompiler.slot(node.slot(field));
        values.add(ExprCompiler.cast(value, DomainTypes.domain(input, field), domain));
      }
      int[] origins = needed.stream().map(f -> isUniform(rel, f) ? node.slot(f) : -1).toArray();
      nodes.add(node);
      inputs.add(Operators.project(node.operator(), values, origins));
    }
    String title = rel.kind.lowerName + (rel.all ? " all" : "");
    PlanNode node =
        new PlanNode(
            combine(rel, inputs),
            PlanNode.packed(needed),
            needed.cardinality(),
            title,
            nodes.toArray(new PlanNode[0]));
    return planner.filtered(
        node.withEstimate(nodes.stream().mapToDouble(PlanNode::rows).sum(), 1), staying);
  }

  private static boolean isUniform(SetOp rel, int field) {
    Domain domain = DomainTypes.domain(rel, field);
    return rel.getInputs().stream().allMatch(input -> DomainTypes.domain(input, field) == domain);
  }

  private static Operator combine(SetOp rel, List<Operator> inputs) {
    Operator first = rel.kind == SqlKind.UNION ? Operators.concat(inputs) : inputs.get(0);
    Operator result = rel.all ? first : SetOperators.distinct(first);
    for (int i = 1; i < inputs.size() && rel.kind != SqlKind.UNION; i++) {
      result = SetOperators.intersectOrExcept(result, inputs.get(i), rel.kind == SqlKind.INTERSECT);
    }
    return result;
  }
}
