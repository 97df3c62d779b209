package io.dxtransform.coverage;

import io.dxtransform.catalog.Name;
import org.jspecify.annotations.Nullable;

/** A column of a table or view, named as the catalog stores it. */
public final class QualifiedColumn {
  public final Name table;
  public final String column;

  public QualifiedColumn(Name table, String column) {
    this.table = table;
    this.column = column;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof QualifiedColumn
        && table.equals(((QualifiedColumn) other).table)
        && column.equals(((QualifiedColumn) other).column);
  }

  @Override
  public int hashCode() {
    return 31 * table.hashCode() + column.hashCode();
  }

  @Override
  public String toString() {
    return table + "." + column;
  }
}
