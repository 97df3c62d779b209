package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Layout;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;

/** {@code dx_hide}: removes a column. It blanks it too, so that no later script can copy it. */
final class Hide implements Definition {
  private final ColumnSelector target;

  Hide(RulesNode parameter) {
    target = new StepArguments(parameter).target();
  }

  @Override
  public Step bind(Layout layout) {
    int field = target.in(layout);
    FieldType type = layout.field(field).type();
    Column blank = ColumnCoercer.nullOf(type.kind());
    layout.hide(field);
    layout.retype(field, type, true);
    return new StatelessStep(Effects.overwriting(field)) {
      @Override
      public boolean apply(Row row) {
        row.set(field, blank);
        return true;
      }

      @Override
      public void sql(SqlRow row) throws NoSqlForm {
        row.set(field, "NULL", type);
      }
    };
  }
}
