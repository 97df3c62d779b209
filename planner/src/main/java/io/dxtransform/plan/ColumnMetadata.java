package io.dxtransform.plan;

import io.dxtransform.table.Field;

/** A column of the result whose metadata comes from the steps, and not from the source. */
public final class ColumnMetadata {
  public final Field field;

  /** Whether the steps decide its type too, and not only whether it can be NULL. */
  public final boolean typed;

  public ColumnMetadata(Field field, boolean typed) {
    this.field = field;
    this.typed = typed;
  }
}
