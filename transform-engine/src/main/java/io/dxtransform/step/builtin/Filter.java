package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.StatelessStep;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.sql.NoSqlForm;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code dx_filter}: drops the rows that match. */
final class Filter implements StepDefinition {
  private final ColumnSelector target;
  private final String operator;
  private final RulesNode operand;
  private final @Nullable Pattern pattern;

  Filter(StepArguments arguments) {
    target = arguments.target;
    List<RulesNode> paras = arguments.paras("operator", "value");
    operator = paras.get(0).choice("=", "==", "!=", "<", "<=", ">", ">=", "like", "not like");
    operand = paras.get(1);
    pattern = operator.endsWith("like") ? LikeFilter.pattern(operand) : null;
  }

  @Override
  public Step bind(TableLayout layout) {
    int field = target.in(layout);
    if (pattern != null) {
      return new LikeFilter(field, pattern, operator.equals("like"));
    }
    FilterOperator test = FilterOperator.of(operator);
    String value = operand.isNull() ? "null" : operand.text();
    boolean namesNull = test.isEquality() && value.equalsIgnoreCase("null");
    boolean dropsNull = test.isEquality() && namesNull == (test == FilterOperator.EQUAL);
    Comparison comparison =
        Comparison.of(layout.field(field), test, value, namesNull, operand, layout.formats());
    return new StatelessStep(StepEffects.filtering(field)) {
      @Override
      public boolean apply(Row row) {
        Column column = row.get(field);
        return column.getRawData() == null ? !dropsNull : !comparison.holds(column);
      }

      @Override
      public void sql(SqlRow row) throws NoSqlForm {
        String nulls = row.read(field) + (dropsNull ? " IS NULL OR " : " IS NOT NULL AND ");
        row.dropIf("(" + nulls + comparison.sql(row, field) + ")");
      }
    };
  }
}
