package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Functions;
import io.dxtransform.calcite.function.ScalarFunction;
import io.dxtransform.calcite.value.Domain;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * A function or operator of ours in Calcite's tree. Calcite knows nothing of it but its type, so it
 * neither rewrites nor simplifies a call.
 */
final class DxFunction extends SqlOperator {
  /** The instant at which the statement started. */
  static final String NOW = "NOW";

  private static final int PRECEDENCE = 100;

  DxFunction(String name) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        PRECEDENCE,
        PRECEDENCE,
        call -> DomainTypes.type(call.getTypeFactory(), result(name, call.collectOperandTypes())),
        (call, unused, operands) -> inferUnknown(name, call, operands),
        OperandTypes.VARIADIC);
  }

  static ScalarFunction resolve(String name, List<Domain> arguments) {
    ScalarFunction overload = Functions.find(name, arguments);
    if (overload == null) {
      throw wrongArguments(name.startsWith("AS ") ? "CAST " + name : name, arguments);
    }
    return overload;
  }

  static UncheckedSqlException wrongArguments(String name, List<Domain> arguments) {
    return UncheckedSqlException.unsupported(
        name + " on " + (arguments.isEmpty() ? "no value" : new LinkedHashSet<>(arguments)));
  }

  private static Domain result(String name, List<RelDataType> operands) {
    return name.equals(NOW)
        ? Domain.TIMESTAMPTZ
        : resolve(name, DomainTypes.domains(operands)).result();
  }

  private static void inferUnknown(String name, SqlCallBinding call, RelDataType[] operands) {
    if (operands.length > 0) {
      List<RelDataType> given = typesOf(call.getValidator(), call.getScope(), call.getCall());
      List<Domain> wanted = resolve(name, DomainTypes.domains(given)).parameters();
      Arrays.setAll(operands, i -> DomainTypes.type(call.getTypeFactory(), wanted.get(i)));
    }
  }

  static List<RelDataType> typesOf(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return call.getOperandList().stream()
        .map(operand -> validator.deriveType(scope, operand))
        .collect(Collectors.toList());
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    Domain result = result(getName(), typesOf(validator, scope, call));
    return DomainTypes.type(validator.getTypeFactory(), result);
  }
}
