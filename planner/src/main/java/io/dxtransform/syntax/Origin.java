package io.dxtransform.syntax;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;

/**
 * The table column behind a column of a query: in {@code SELECT name AS n FROM t}, {@code t.name}
 * is the origin of {@code n}.
 */
public final class Origin {
  private final String name;
  private final FromItem item;
  private final SourceTable table;
  private final int field;

  Origin(String name, FromItem item, SourceTable table, int field) {
    this.name = name;
    this.item = item;
    this.table = table;
    this.field = field;
  }

  /** What the query calls the column. */
  public String name() {
    return name;
  }

  Origin renamed(String alias) {
    return new Origin(alias, item, table, field);
  }

  public FromItem item() {
    return item;
  }

  public int field() {
    return field;
  }

  public FieldType type() {
    return table.fields().get(field).type();
  }

  public Kind kind() {
    return type().kind();
  }

  /** Whether it is a generated column that the source must compute from the transformed row. */
  public boolean isComputed() {
    return item.computed().containsKey(field);
  }

  public boolean isChanged() {
    return table.changes(field);
  }

  /** The field's own name. */
  public String fieldName() {
    return table.fields().get(field).name();
  }
}
