package io.dxtransform.step;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;

/** Sets a field to NULL of a type. */
public class NullStep extends StatelessStep {
  private final int field;
  private final FieldType type;
  private final Column blank;

  public NullStep(int field, FieldType type) {
    super(StepEffects.overwriting(field));
    this.field = field;
    this.type = type;
    blank = ColumnCoercer.nullOf(type.kind());
  }

  @Override
  public boolean apply(Row row) {
    row.set(field, blank);
    return true;
  }

  /** A bare NULL has no type, and MySQL cannot cast to every type that a column can have. */
  @Override
  public void sql(SqlRow row) throws NoSqlForm {
    String typed = type.kind() == Kind.STRING ? row.words().text("") : row.value(field);
    row.set(field, "(CASE WHEN 1 = 0 THEN " + typed + " END)", type);
  }
}
