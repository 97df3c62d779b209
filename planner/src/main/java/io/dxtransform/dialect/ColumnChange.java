package io.dxtransform.dialect;

import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** A column as the source stores it, and as the transformed copy has it. */
public final class ColumnChange {
  private final @Nullable Field stored;
  private final SubqueryColumn copy;
  private final boolean nullable;
  private final boolean hidden;
  private final int addedNumber;

  /**
   * Describes a column.
   *
   * @param stored null if a step adds it
   * @param addedNumber which of the copy's added columns it is, counted from 1; else 0
   */
  public ColumnChange(
      @Nullable Field stored,
      SubqueryColumn copy,
      boolean nullable,
      boolean hidden,
      int addedNumber) {
    this.stored = stored;
    this.copy = copy;
    this.nullable = nullable;
    this.hidden = hidden;
    this.addedNumber = addedNumber;
  }

  public SubqueryColumn copy() {
    return copy;
  }

  public boolean isNullable() {
    return nullable;
  }

  public boolean isHidden() {
    return hidden;
  }

  public boolean isAdded() {
    return stored == null;
  }

  public int addedNumber() {
    return addedNumber;
  }

  /**
   * Whether a catalog would spell its type differently. A masked VARCHAR(20) is often one still.
   */
  public boolean isRetyped() {
    if (stored == null) {
      return true;
    }
    FieldType was = stored.type();
    FieldType is = copy.type();
    boolean sameVarchar =
        was.jdbcType() == Types.VARCHAR
            && is.jdbcType() == Types.VARCHAR
            && was.precision() == is.precision()
            && String.valueOf(was.sourceName()).matches("(?i)(varchar|character varying)(\\(.*)?");
    return !was.equals(is) && !sameVarchar;
  }

  /** Whether anything but its position differs. */
  public boolean differs() {
    return stored == null || hidden || isRetyped() || stored.nullable() != nullable;
  }
}
