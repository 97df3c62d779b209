package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.AggregateFunction;
import io.dxtransform.calcite.function.Functions;
import io.dxtransform.calcite.value.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites function calls for the {@link QueryRewriter}, and refuses functions that we do not have.
 *
 * <pre>
 * IFNULL(a, b)              becomes  "COALESCE"(a, b)
 * TRIM(LEADING 'x' FROM a)  becomes  "LTRIM"(a, 'x')
 * CURRENT_DATE              becomes  "AS DATE"("NOW"())
 * </pre>
 */
final class FunctionRewriter {
  /**
   * These can stay Calcite's functions, since it only gives them a type and never rewrites them.
   */
  private static final Pattern CALCITE_NAMES =
      Pattern.compile(
          "COUNT|GROUPING|ROW_NUMBER|RANK|DENSE_RANK|PERCENT_RANK|CUME_DIST|NTILE|LAG|LEAD"
              + "|FIRST_VALUE|LAST_VALUE|NTH_VALUE");

  private final QueryRewriter rewriter;
  private final SqlSemantics semantics;

  FunctionRewriter(QueryRewriter rewriter, SqlSemantics semantics) {
    this.rewriter = rewriter;
    this.semantics = semantics;
  }

  static @Nullable SqlNode clock(String word, SqlParserPos at) {
    switch (word.toUpperCase(Locale.ROOT)) {
      case "CURRENT_TIMESTAMP":
        return LiteralRewriter.call(DxFunction.NOW, at);
      case "CURRENT_DATE":
      case "CURDATE()":
        return LiteralRewriter.call(
            Functions.castTo(Domain.DATE), at, LiteralRewriter.call(DxFunction.NOW, at));
      case "LOCALTIMESTAMP":
        return LiteralRewriter.call(
            Functions.castTo(Domain.TIMESTAMP), at, LiteralRewriter.call(DxFunction.NOW, at));
      default:
        return null;
    }
  }

  SqlNode trim(SqlCall call) {
    SqlTrimFunction.Flag side = call.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class);
    String name = side.getLeft() == 0 ? "RTRIM" : side.getRight() == 0 ? "LTRIM" : "BTRIM";
    return LiteralRewriter.call(
        name, call.getParserPosition(), rewriter.operand(call, 2), rewriter.operand(call, 1));
  }

  SqlNode function(SqlCall call) {
    String name = ColumnLabels.functionName(call).toUpperCase(Locale.ROOT);
    SqlParserPos at = call.getParserPosition();
    SqlNode clock = call.operandCount() == 0 ? clock(name + "()", at) : null;
    AggregateFunction aggregate = AggregateFunction.named(name);
    if (clock != null) {
      return clock;
    } else if (CALCITE_NAMES.matcher(name).matches()) {
      return rewriter.copyClause(call);
    } else if (aggregate != null) {
      return aggregate(aggregate, call);
    } else if (call.getFunctionQuantifier() != null) {
      throw UncheckedSqlException.unsupported(call.getFunctionQuantifier() + " in " + name);
    } else if (name.equals("FLOOR")
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlIntervalQualifier) {
      String unit = LiteralRewriter.unit(call.operand(1));
      return LiteralRewriter.call(
          "DATE_TRUNC", at, LiteralRewriter.text(unit, at), rewriter.operand(call, 0));
    } else if (name.equals("IFNULL") || name.equals("NVL")) {
      QueryRewriter.requireOperands(call, 2);
      return dxFunction("COALESCE", call);
    } else if (Functions.has(name) || (name.equals(DxFunction.NOW) && call.operandCount() == 0)) {
      return dxFunction(semantics.function(name), call);
    }
    throw UncheckedSqlException.unsupported(
        call.getOperator() instanceof SqlFunction ? "the function " + name : name);
  }

  private SqlNode aggregate(AggregateFunction function, SqlCall call) {
    List<SqlNode> operands = operands(call);
    SqlNode last = operands.isEmpty() ? null : operands.get(operands.size() - 1);
    boolean ordered = last instanceof SqlNodeList;
    SqlParserPos at = call.getParserPosition();
    if (function == AggregateFunction.AVG && semantics == SqlSemantics.SQLITE) {
      operands.replaceAll(value -> LiteralRewriter.call(Functions.SQLITE + "REAL", at, value));
    }
    SqlNode rewritten =
        new DxAggregate(function)
            .createCall(
                call.getFunctionQuantifier(),
                at,
                operands.subList(0, operands.size() - (ordered ? 1 : 0)));
    return ordered ? SqlStdOperatorTable.WITHIN_GROUP.createCall(at, rewritten, last) : rewritten;
  }

  SqlNode dxFunction(String name, SqlCall call) {
    return new DxFunction(name).createCall(call.getParserPosition(), operands(call));
  }

  /** A unit such as the first operand of DATE_TRUNC(MONTH, x) becomes text. */
  private List<SqlNode> operands(SqlCall call) {
    List<SqlNode> copies = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      copies.add(
          operand instanceof SqlIntervalQualifier
              ? LiteralRewriter.text(
                  LiteralRewriter.unit((SqlIntervalQualifier) operand), operand.getParserPosition())
              : rewriter.copy(operand));
    }
    return copies;
  }
}
