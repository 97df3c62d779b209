package io.dxtransform.plan;

import io.dxtransform.table.FieldType;

/** A column of the result in which the steps may put another value than the source's. */
public final class StreamedColumn {
  /** The index of its table in {@link StreamPlan#tables}. */
  public final int table;

  public final int field;

  /** The type that it has in the transformed copy. */
  public final FieldType type;

  public StreamedColumn(int table, int field, FieldType type) {
    this.table = table;
    this.field = field;
    this.type = type;
  }
}
