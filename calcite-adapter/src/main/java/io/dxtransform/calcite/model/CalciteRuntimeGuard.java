package io.dxtransform.calcite.model;

import io.dxtransform.calcite.plan.UncheckedSqlException;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Checks a plan that Calcite's runtime will run on our rows, and refuses what it may round or wrap.
 */
final class CalciteRuntimeGuard extends RexShuttle {
  private static final Set<SqlKind> EXACT =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.SEARCH,
          SqlKind.LIKE);

  private CalciteRuntimeGuard() {}

  /** Returns the tree, or refuses it. */
  static RelNode check(RelNode rel) throws SQLException {
    if (rel instanceof Aggregate) {
      for (AggregateCall call : ((Aggregate) rel).getAggCallList()) {
        SqlKind kind = call.getAggregation().getKind();
        boolean sums = kind == SqlKind.SUM && !SqlTypeUtil.isIntType(call.getType());
        if (!sums && kind != SqlKind.COUNT && kind != SqlKind.MIN && kind != SqlKind.MAX) {
          throw refusal(call.getAggregation().getName() + " of type " + call.getType());
        }
      }
    } else if (rel instanceof TableModify) {
      throw SqlState.refusal("a write", "the schema only reads", "Send it to the source itself");
    }
    rel.accept(new CalciteRuntimeGuard());
    for (RelNode input : rel.getInputs()) {
      check(input);
    }
    return rel;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (!call.isA(EXACT) && !call.isA(SqlKind.BINARY_COMPARISON) && !widens(call)) {
      throw new UncheckedSqlException(refusal(call.getOperator().getName()));
    }
    return super.visitCall(call);
  }

  private static boolean widens(RexCall call) {
    if (!call.isA(SqlKind.CAST)) {
      return false;
    }
    RelDataType from = call.getOperands().get(0).getType();
    RelDataType to = call.getType();
    // A cast to a decimal with too few digits before the point fails, and does not round.
    boolean decimal =
        SqlTypeUtil.isDecimal(to)
            && SqlTypeUtil.isExactNumeric(from)
            && to.getScale() >= from.getScale();
    boolean text =
        to.getSqlTypeName() == SqlTypeName.VARCHAR
            && to.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED
            && SqlTypeUtil.isCharacter(from);
    return decimal || text || RexUtil.isLosslessCast(call);
  }

  @Override
  public RexNode visitOver(RexOver over) {
    throw new UncheckedSqlException(refusal("a window function"));
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    throw new UncheckedSqlException(refusal("a subquery"));
  }

  private static SQLException refusal(String what) {
    return SqlState.refusal(
        what + " in a query that also reads another schema or a model's view",
        "Calcite's own runtime would compute it, and may round or wrap the result",
        "Make the other database a source in the rules file");
  }
}
