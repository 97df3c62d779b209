package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.NullStep;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;

/**
 * {@code dx_hide}: removes a column. It sets it to NULL too, so that no later script can copy it.
 */
final class Hide implements StepDefinition {
  private final ColumnSelector target;

  Hide(RulesNode parameter) {
    target = new StepArguments(parameter).target;
  }

  @Override
  public Step bind(TableLayout layout) {
    int field = target.in(layout);
    FieldType type = layout.field(field).type();

    layout.hide(field);
    layout.retype(field, type, true);
    return new NullStep(field, type) {

      @Override
      public void sql(SqlRow row) throws NoSqlForm {
        row.set(field, "NULL", type);
      }
    };
  }
}
