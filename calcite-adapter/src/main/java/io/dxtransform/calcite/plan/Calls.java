package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Aggregates;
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

/** Copies calls of functions for the {@link Whitelist}, and refuses those that are not ours. */
final class Calls {
  /** Those that Calcite resolves by name, as it gives them no meaning beyond a type. */
  private static final Pattern CALCITE_NAMES =
      Pattern.compile(
          "COUNT|GROUPING|ROW_NUMBER|RANK|DENSE_RANK|PERCENT_RANK|CUME_DIST|NTILE|LAG|LEAD"
              + "|FIRST_VALUE|LAST_VALUE|NTH_VALUE");

  private final Whitelist whitelist;
  private final SqlSemantics habits;

  Calls(Whitelist whitelist, SqlSemantics habits) {
    this.whitelist = whitelist;
    this.habits = habits;
  }

  static @Nullable SqlNode clock(String word, SqlParserPos at) {
    switch (word.toUpperCase(Locale.ROOT)) {
      case "CURRENT_TIMESTAMP":
        return Literals.call(OwnFunction.NOW, at);
      case "CURRENT_DATE":
      case "CURDATE()":
        return Literals.call(Functions.castTo(Domain.DATE), at, Literals.call(OwnFunction.NOW, at));
      case "LOCALTIMESTAMP":
        return Literals.call(
            Functions.castTo(Domain.TIMESTAMP), at, Literals.call(OwnFunction.NOW, at));
      default:
        return null;
    }
  }

  SqlNode trim(SqlCall call) {
    SqlTrimFunction.Flag side = call.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class);
    String name = side.getLeft() == 0 ? "RTRIM" : side.getRight() == 0 ? "LTRIM" : "BTRIM";
    return Literals.call(
        name, call.getParserPosition(), whitelist.operand(call, 2), whitelist.operand(call, 1));
  }

  SqlNode function(SqlCall call) {
    String name = Labels.functionName(call).toUpperCase(Locale.ROOT);
    SqlParserPos at = call.getParserPosition();
    SqlNode clock = call.operandCount() == 0 ? clock(name + "()", at) : null;
    Aggregates aggregate = Aggregates.named(name);
    if (clock != null) {
      return clock;
    } else if (CALCITE_NAMES.matcher(name).matches()) {
      return whitelist.structure(call);
    } else if (aggregate != null) {
      return aggregate(aggregate, call);
    } else if (call.getFunctionQuantifier() != null) {
      throw Unchecked.unsupported(call.getFunctionQuantifier() + " in " + name);
    } else if (name.equals("FLOOR")
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlIntervalQualifier) {
      String unit = Literals.unit(call.operand(1));
      return Literals.call("DATE_TRUNC", at, Literals.text(unit, at), whitelist.operand(call, 0));
    } else if (name.equals("IFNULL") || name.equals("NVL")) {
      Whitelist.requireOperands(call, 2);
      return own("COALESCE", call);
    } else if (Functions.has(name) || (name.equals(OwnFunction.NOW) && call.operandCount() == 0)) {
      return own(habits.function(name), call);
    }
    throw Unchecked.unsupported(
        call.getOperator() instanceof SqlFunction ? "the function " + name : name);
  }

  private SqlNode aggregate(Aggregates function, SqlCall call) {
    List<SqlNode> operands = operands(call);
    SqlNode last = operands.isEmpty() ? null : operands.get(operands.size() - 1);
    boolean ordered = last instanceof SqlNodeList;
    SqlParserPos at = call.getParserPosition();
    if (function == Aggregates.AVG && habits == SqlSemantics.SQLITE) {
      operands.replaceAll(value -> Literals.call(Functions.SQLITE + "REAL", at, value));
    }
    SqlNode folded =
        new OwnAggregate(function)
            .createCall(
                call.getFunctionQuantifier(),
                at,
                operands.subList(0, operands.size() - (ordered ? 1 : 0)));
    return ordered ? SqlStdOperatorTable.WITHIN_GROUP.createCall(at, folded, last) : folded;
  }

  SqlNode own(String name, SqlCall call) {
    return new OwnFunction(name).createCall(call.getParserPosition(), operands(call));
  }

  /** A unit such as the first operand of DATE_TRUNC(MONTH, x) becomes text. */
  private List<SqlNode> operands(SqlCall call) {
    List<SqlNode> copies = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      copies.add(
          operand instanceof SqlIntervalQualifier
              ? Literals.text(
                  Literals.unit((SqlIntervalQualifier) operand), operand.getParserPosition())
              : whitelist.copy(operand));
    }
    return copies;
  }
}
