package io.dxtransform.table;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of a table. The name Column belongs to DataX, where it means one value. */
public final class Field {
  private final String name;
  private final FieldType type;
  private final boolean nullable;

  public Field(String name, FieldType type, boolean nullable) {
    this.name = name;
    this.type = type;
    this.nullable = nullable;
  }

  public String name() {
    return name;
  }

  public FieldType type() {
    return type;
  }

  public boolean nullable() {
    return nullable;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Field)) {
      return false;
    }
    Field that = (Field) other;
    return name.equals(that.name) && type.equals(that.type) && nullable == that.nullable;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, type, nullable);
  }
}
