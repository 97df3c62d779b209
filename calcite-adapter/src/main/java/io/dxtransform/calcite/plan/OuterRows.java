package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.Failure;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.commons.lang3.StringUtils;

/** The rows of enclosing queries that correlated subqueries read. */
final class OuterRows {
  private final Map<CorrelationId, Node> nodes = new HashMap<>();
  private final Map<CorrelationId, RelNode> relations = new HashMap<>();

  void declare(CorrelationId variable, RelNode relation, Node node) {
    relations.put(variable, relation);
    nodes.put(variable, node);
  }

  /** Refuses unless the variable plainly stands for the declared row, which Calcite can miss. */
  Expr read(RexFieldAccess access) throws SQLException {
    RexNode reference = access.getReferenceExpr();
    CorrelationId id =
        reference instanceof RexCorrelVariable ? ((RexCorrelVariable) reference).id : null;
    Node node = nodes.get(id);
    RelNode relation = relations.get(id);
    if (id == null || node == null || relation == null || !fits(access, relation.getRowType())) {
      throw Failure.unsupported("a subquery that reads the outer query's row from this place");
    }
    int slot = node.slot(access.getField().getIndex());
    int variable = id.getId();
    return (row, context) -> context.outerRow(variable)[slot];
  }

  /** In a lateral join the variable's type goes on past the left input, into the rest of FROM. */
  private static boolean fits(RexFieldAccess access, RelDataType row) {
    List<RelDataType> expected = RelOptUtil.getFieldTypeList(access.getReferenceExpr().getType());
    List<Domain> found = DomainTypes.domains(RelOptUtil.getFieldTypeList(row));
    int field = access.getField().getIndex();
    return field < found.size()
        && Collections.indexOfSubList(DomainTypes.domains(expected), found) == 0
        && stem(access.getField().getName()).equalsIgnoreCase(stem(row.getFieldNames().get(field)));
  }

  /** Calcite numbers a name that comes twice. */
  private static String stem(String name) {
    return StringUtils.stripEnd(name, "0123456789");
  }
}
