package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Compiles the calls that stay Calcite's operators: AND, OR, NOT, IS, CASE and implicit casts. */
final class LogicCompiler {
  private LogicCompiler() {}

  static Expr compile(RexCall call, ExprCompiler compiler) throws SQLException {
    List<RexNode> operands = call.getOperands();
    switch (call.getKind()) {
      case AND:
        return connective(compiler.compileAll(operands), false);
      case OR:
        return connective(compiler.compileAll(operands), true);
      case NOT:
        Expr negated = compiler.compile(operands.get(0));
        return (row, context) -> {
          Boolean truth = (Boolean) negated.eval(row, context);
          return truth == null ? null : (Object) !truth;
        };
      case IS_NULL:
      case IS_NOT_NULL:
        return test(call, compiler, null);
      case IS_TRUE:
      case IS_NOT_TRUE:
        return test(call, compiler, true);
      case IS_FALSE:
      case IS_NOT_FALSE:
        return test(call, compiler, false);
      case CAST:
        return compiler.compile(operands.get(0), DomainTypes.domain(call));
      case CASE:
        return choice(call, compiler);
      case COALESCE:
        List<Expr> values = new ArrayList<>();
        for (RexNode operand : operands) {
          values.add(compiler.compile(operand, DomainTypes.domain(call)));
        }
        return coalesce(values);
      default:
        throw SqlState.refusalByCalcite(call.getOperator().getName());
    }
  }

  /** True if all are. It stops at the first that is not, as a filter may. */
  static Expr conjunction(List<Expr> conditions) {
    return (row, context) -> {
      for (int i = 0; i < conditions.size(); i++) {
        if (!conditions.get(i).holds(row, context)) {
          return false;
        }
      }
      return true;
    };
  }

  /** Three-valued OR if the decisive value is true, and AND if it is false. */
  private static Expr connective(List<Expr> operands, boolean decisive) {
    return (row, context) -> {
      boolean unknown = false;
      for (Expr operand : operands) {
        Boolean truth = (Boolean) operand.eval(row, context);
        if (truth != null && truth == decisive) {
          return decisive;
        }
        unknown |= truth == null;
      }
      return unknown ? null : (Object) !decisive;
    };
  }

  private static Expr test(RexCall call, ExprCompiler compiler, @Nullable Boolean expected)
      throws SQLException {
    Expr value = compiler.compile(call.getOperands().get(0));
    boolean negated = call.getKind().name().startsWith("IS_NOT_");
    return (row, context) -> Objects.equals(value.eval(row, context), expected) != negated;
  }

  private static Expr choice(RexCall call, ExprCompiler compiler) throws SQLException {
    List<Expr> parts = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      boolean condition = RexUtil.isCasePredicate(call, parts.size());
      parts.add(compiler.compile(operand, condition ? Domain.BOOLEAN : DomainTypes.domain(call)));
    }
    int otherwise = parts.size() - 1;
    return (row, context) -> {
      for (int i = 0; i < otherwise; i += 2) {
        if (parts.get(i).holds(row, context)) {
          return parts.get(i + 1).eval(row, context);
        }
      }
      return parts.get(otherwise).eval(row, context);
    };
  }

  static Expr coalesce(List<Expr> values) {
    return (row, context) -> {
      Object value = null;
      for (int i = 0; i < values.size() && value == null; i++) {
        value = values.get(i).eval(row, context);
      }
      return value;
    };
  }
}
