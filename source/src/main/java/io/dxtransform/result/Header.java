package io.dxtransform.result;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The metadata of a column whose type is ours and not the source's. */
public final class Header {
  private final Field field;
  private final FieldType type;
  private final int jdbcType;
  private final String typeName;

  private Header(Field field, int jdbcType, String typeName) {
    this.field = field;
    this.type = field.type();
    this.jdbcType = jdbcType;
    this.typeName = typeName;
  }

  /** Names the type as a source would for a column of its own. */
  public Header(Field field, Dialect dialect) {
    this(field, dialect.jdbcType(field.type()), dialect.typeName(field.type()));
  }

  /** Names the type as standard SQL does. */
  public Header(Field field) {
    this(field, field.type().jdbcType(), JDBCType.valueOf(field.type().jdbcType()).getName());
  }

  /** The headers for a plan's columns; null where the source's own metadata stands. */
  public static List<@Nullable Header> of(
      List<? extends @Nullable ColumnMetadata> columns, Dialect dialect) {
    List<@Nullable Header> headers = new ArrayList<>();
    for (ColumnMetadata column : columns) {
      Header header =
          column == null
              ? null
              : column.typed
                  ? new Header(column.field, dialect)
                  : new Header(column.field, Types.NULL, "");
      headers.add(header);
    }
    return headers;
  }

  /** False for a column that keeps the source's type, and has only its nullability from us. */
  boolean isTyped() {
    return !typeName.isEmpty();
  }

  String name() {
    return field.name();
  }

  public int isNullable() {
    return field.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls;
  }

  boolean isCaseSensitive() {
    return type.kind() == Kind.STRING;
  }

  boolean isSigned() {
    return type.kind().isNumber() && !type.unsigned();
  }

  int getColumnDisplaySize() {
    return type.kind() == Kind.STRING ? getPrecision() : Math.max(type.precision() + 2, 32);
  }

  public int getPrecision() {
    boolean endless = type.kind() == Kind.STRING || type.kind() == Kind.BYTES;
    return endless && type.precision() == FieldType.UNLIMITED
        ? Integer.MAX_VALUE
        : type.precision();
  }

  public int getScale() {
    return type.scale();
  }

  public int getColumnType() {
    return jdbcType;
  }

  public String getColumnTypeName() {
    return typeName;
  }

  String getColumnClassName() {
    return javaClass().getName();
  }

  private Class<?> javaClass() {
    switch (type.kind()) {
      case LONG:
        return type.jdbcType() == Types.BIGINT ? Long.class : Integer.class;
      case DOUBLE:
        return !type.isFloating()
            ? BigDecimal.class
            : type.jdbcType() == Types.REAL ? Float.class : Double.class;
      case BOOL:
        return Boolean.class;
      case DATE:
        return java.sql.Date.class;
      case TIME:
        return Time.class;
      case DATETIME:
        return Timestamp.class;
      case BYTES:
        return byte[].class;
      case STRING:
        return String.class;
      default:
        return type.jdbcType() == Types.ARRAY ? java.sql.Array.class : Object.class;
    }
  }
}
