package io.dxtransform.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table or view as its source describes it. */
public final class Table {
  private final String schema;
  private final String name;
  private final List<Field> fields;
  private final List<Integer> primaryKey;
  private boolean textHoldsNul = true;
  private boolean partial;
  private boolean view;

  /** The schema is empty where the source has none; the key lists positions in the fields. */
  public Table(String schema, String name, List<Field> fields, List<Integer> primaryKey) {
    this.schema = schema;
    this.name = name;
    this.fields = Collections.unmodifiableList(new ArrayList<>(fields));
    this.primaryKey = Collections.unmodifiableList(new ArrayList<>(primaryKey));
  }

  private Table copy(List<Integer> key) {
    Table table = new Table(schema, name, fields, key);
    table.textHoldsNul = textHoldsNul;
    table.partial = partial;
    table.view = view;
    return table;
  }

  /** The same table in a database whose text cannot hold the character U+0000. */
  public Table withoutNul() {
    Table table = copy(primaryKey);
    table.textHoldsNul = false;
    return table;
  }

  /** The same fields as only some of a table's, among which the key may not be whole. */
  public Table partial() {
    Table table = copy(Collections.emptyList());
    table.partial = true;
    return table;
  }

  /** The same fields as a view's, to whose tables {@code denyByDefault} is applied instead. */
  public Table asView() {
    Table table = copy(primaryKey);
    table.view = true;
    return table;
  }

  public boolean isView() {
    return view;
  }

  /** Whether the table has more columns than the login can see, so that none has a known index. */
  public boolean isPartial() {
    return partial;
  }

  public boolean textHoldsNul() {
    return textHoldsNul;
  }

  public String schema() {
    return schema;
  }

  public String name() {
    return name;
  }

  public List<Field> fields() {
    return fields;
  }

  public List<Integer> primaryKey() {
    return primaryKey;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Table)) {
      return false;
    }
    Table that = (Table) other;
    return schema.equals(that.schema)
        && name.equals(that.name)
        && fields.equals(that.fields)
        && primaryKey.equals(that.primaryKey);
  }

  @Override
  public int hashCode() {
    return Objects.hash(schema, name, fields);
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
