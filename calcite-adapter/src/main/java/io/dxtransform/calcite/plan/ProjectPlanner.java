package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Plans a select list, of which only the needed items are computed. */
final class ProjectPlanner {
  private ProjectPlanner() {}

  static PlanNode plan(Project project, InputRequirements required, RelPlanner planner)
      throws SQLException {
    List<RexNode> items = project.getProjects();
    boolean windows = RexOver.containsOver(items, null);
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode filter : required.filters()) {
      if (windows || TreeSummary.of(pick(items, InputRequirements.inputs(filter))).hasSubquery()) {
        staying.add(filter);
      } else {
        moved.add(RelOptUtil.pushPastProject(filter, project));
      }
    }
    BitSet needed = required.neededWith(staying);
    List<RexNode> computed = pick(items, needed);
    BitSet read = InputRequirements.inputs(computed);
    read.or(TreeSummary.of(computed).fieldsOf(project.getVariablesSet()));
    List<RelFieldCollation> order =
        windows ? Collections.emptyList() : below(required.order(), items);
    PlanNode input = planner.plan(project.getInput(), new InputRequirements(read, moved, order));

    ExprCompiler compiler = new ExprCompiler(planner, input).binding(project);
    PlanNode source = WindowPlanner.plan(computed, input, compiler);
    int[] origins = computed.stream().mapToInt(compiler::origin).toArray();
    Operator operator =
        Operators.project(source.operator(), compiler.compileAll(computed), origins);
    PlanNode node = new PlanNode(operator, PlanNode.packed(needed), computed.size(), "", source);
    return planner.filtered(
        node.ordered(input.isOrdered()).withSubqueries(compiler.subqueries()), staying);
  }

  private static List<RexNode> pick(List<RexNode> items, BitSet fields) {
    return fields.stream().mapToObj(items::get).collect(Collectors.toList());
  }

  /** The order as one of the input, or none unless each key is a plain column. */
  private static List<RelFieldCollation> below(List<RelFieldCollation> order, List<RexNode> items) {
    List<RelFieldCollation> moved = new ArrayList<>();
    for (RelFieldCollation key : order) {
      RexNode item = items.get(key.getFieldIndex());
      if (!(item instanceof RexInputRef)) {
        return new ArrayList<>();
      }
      moved.add(key.withFieldIndex(((RexInputRef) item).getIndex()));
    }
    return moved;
  }
}
