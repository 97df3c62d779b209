package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.AggregateFunction;
import io.dxtransform.calcite.value.Domain;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** An aggregate of ours in Calcite's tree, which would otherwise turn AVG into a lossy quotient. */
final class DxAggregate extends SqlAggFunction {
  private final AggregateFunction function;

  DxAggregate(AggregateFunction function) {
    super(
        function.name(),
        null,
        SqlKind.OTHER_FUNCTION,
        call -> result(function, call.getTypeFactory(), call.collectOperandTypes()),
        InferTypes.RETURN_TYPE,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.OPTIONAL);
    this.function = function;
  }

  private static RelDataType result(
      AggregateFunction function, RelDataTypeFactory factory, List<RelDataType> operands) {
    List<Domain> arguments = DomainTypes.domains(operands);
    Domain result = function.result(arguments);
    if (result == null) {
      throw DxFunction.wrongArguments(function.name(), arguments);
    }
    return DomainTypes.type(factory, result);
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return result(function, validator.getTypeFactory(), DxFunction.typesOf(validator, scope, call));
  }
}
