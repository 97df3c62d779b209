package io.dxtransform.calcite.plan;

import com.google.common.collect.Lists;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.commons.lang3.StringUtils;

/** Resolves the correlation variables through which a subquery reads an enclosing query's row. */
final class CorrelationScope {
  private final Map<CorrelationId, PlanNode> nodes = new HashMap<>();
  private final Map<CorrelationId, RelNode> operators = new HashMap<>();

  /** Says that a variable stands for the rows of an operator's first input. */
  void declare(CorrelationId variable, RelNode operator, PlanNode input) {
    operators.put(variable, operator);
    nodes.put(variable, input);
  }

  /** Calcite sometimes binds a variable to the wrong row, so any doubtful reference is refused. */
  Expr read(RexFieldAccess access) throws SQLException {
    RexNode reference = access.getReferenceExpr();
    CorrelationId id =
        reference instanceof RexCorrelVariable ? ((RexCorrelVariable) reference).id : null;
    PlanNode node = nodes.get(id);
    RelNode operator = operators.get(id);
    if (id == null || node == null || operator == null || !fits(access, operator)) {
      throw misplaced();
    }
    int slot = node.slot(access.getField().getIndex());
    int variable = id.getId();
    return (row, context) -> context.outerRow(variable)[slot];
  }

  static SQLException misplaced() {
    return SqlState.refusalByCalcite("a subquery that reads the outer query's row from this place");
  }

  private static boolean fits(RexFieldAccess access, RelNode operator) {
    RelNode input = operator.getInput(0);
    List<Domain> expected = domains(access.getReferenceExpr().getType());
    List<Domain> found = domains(input.getRowType());
    List<String> names =
        Lists.transform(input.getRowType().getFieldNames(), CorrelationScope::stem);
    String name = stem(access.getField().getName());
    int field = access.getField().getIndex();
    // In a lateral join the variable's type goes on past the left input, into the rest of FROM.
    boolean sameRow =
        operator instanceof Correlate
            ? Collections.indexOfSubList(expected, found) == 0
            : expected.equals(found);
    // Above GROUP BY, Calcite may leave a field with the number that it had below.
    return sameRow
        && field < names.size()
        && names.get(field).equals(name)
        && (!isGrouped(input) || Collections.frequency(names, name) == 1);
  }

  private static boolean isGrouped(RelNode rel) {
    return rel instanceof Aggregate || (rel instanceof Filter && isGrouped(rel.getInput(0)));
  }

  private static List<Domain> domains(RelDataType row) {
    return DomainTypes.domains(RelOptUtil.getFieldTypeList(row));
  }

  /** Drops the number that Calcite adds to a repeated name: ID0 becomes id. */
  private static String stem(String name) {
    return StringUtils.stripEnd(name, "0123456789").toLowerCase(Locale.ROOT);
  }
}
