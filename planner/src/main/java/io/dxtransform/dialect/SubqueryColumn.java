package io.dxtransform.dialect;

import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import org.jspecify.annotations.Nullable;

/** One column of the subquery or stage that takes a table's place. */
public final class SubqueryColumn {
  private final Field field;
  private final @Nullable String collation;

  public SubqueryColumn(Field field, @Nullable String collation) {
    this.field = field;
    this.collation = collation;
  }

  public String name() {
    return field.name();
  }

  public FieldType type() {
    return field.type();
  }

  public @Nullable String collation() {
    return collation;
  }
}
