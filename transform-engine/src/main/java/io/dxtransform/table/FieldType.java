package io.dxtransform.table;

import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A field's SQL type: the source's own, or one that a step gave it. */
public final class FieldType {
  /** The precision of text of any length, and of a decimal with any digits and any scale. */
  public static final int UNLIMITED = 0;

  private final Kind kind;
  private final int jdbcType;
  private final @Nullable String sourceName;
  private final int precision;
  private final int scale;
  private final boolean unsigned;
  private List<String> labels = Collections.emptyList();

  /**
   * Describes a type.
   *
   * @param sourceName the type as the source spells it, or null for a type that a step gave
   * @param precision code points of text, bytes, or digits of a number
   * @param scale digits after the point, of a decimal or of a time's seconds
   */
  public FieldType(
      Kind kind,
      int jdbcType,
      @Nullable String sourceName,
      int precision,
      int scale,
      boolean unsigned) {
    this.kind = kind;
    this.jdbcType = jdbcType;
    this.sourceName = sourceName;
    this.precision = precision;
    this.scale = scale;
    this.unsigned = unsigned;
  }

  /** The VARCHAR that a text step gives its column. */
  public static FieldType text(int width) {
    return new FieldType(Kind.STRING, Types.VARCHAR, null, width, 0, false);
  }

  /** The same type as an enum, which holds only these texts. */
  public FieldType withLabels(List<String> all) {
    FieldType type = new FieldType(kind, jdbcType, sourceName, precision, scale, unsigned);
    type.labels = Collections.unmodifiableList(new ArrayList<>(all));
    return type;
  }

  /** Empty unless this is an enum whose labels are known. */
  public List<String> labels() {
    return labels;
  }

  public Kind kind() {
    return kind;
  }

  /** A constant of {@link Types}. */
  public int jdbcType() {
    return jdbcType;
  }

  /** The source's spelling, as in {@code numeric(12,2)}, or null if a step gave the type. */
  public @Nullable String sourceName() {
    return sourceName;
  }

  public int precision() {
    return precision;
  }

  public int scale() {
    return scale;
  }

  public boolean unsigned() {
    return unsigned;
  }

  /** Whether this is CHAR(n), whose values the source pads with spaces. */
  public boolean isPadded() {
    return kind == Kind.STRING && (jdbcType == Types.CHAR || jdbcType == Types.NCHAR);
  }

  public boolean isUuid() {
    return "uuid".equalsIgnoreCase(sourceName);
  }

  /** Whether this is a binary floating-point type, whose text differs between sources. */
  public boolean isFloating() {
    return jdbcType == Types.REAL || jdbcType == Types.FLOAT || jdbcType == Types.DOUBLE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof FieldType)) {
      return false;
    }
    FieldType that = (FieldType) other;
    return kind == that.kind
        && jdbcType == that.jdbcType
        && Objects.equals(sourceName, that.sourceName)
        && precision == that.precision
        && scale == that.scale
        && unsigned == that.unsigned
        && labels.equals(that.labels);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, jdbcType, sourceName, precision, scale, unsigned);
  }
}
