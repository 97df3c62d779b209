package io.dxtransform.gateway.mysql.result;

import static io.dxtransform.gateway.mysql.packet.ColumnDefinition.ANY_DECIMALS;
import static io.dxtransform.gateway.mysql.packet.ColumnDefinition.BINARY;
import static io.dxtransform.gateway.mysql.packet.ColumnDefinition.BINARY_COLLATION;
import static io.dxtransform.gateway.mysql.packet.ColumnDefinition.BLOB;
import static io.dxtransform.gateway.mysql.packet.ColumnDefinition.NOT_NULL;

import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.table.FieldType;
import java.sql.Types;

/** Gives a column's definition the type that SHOW COLUMNS lists for it in the transformed copy. */
final class CopyTypes {
  private static final long LONGTEXT_BYTES = 0xFFFF_FFFFL;
  private static final int WIDEST_VARCHAR = 16383;
  private static final int MICRO_DIGITS = 6;

  /** The flags which say that a column is in a key, or has no default. */
  private static final int KEYS = 0x500E;

  private CopyTypes() {}

  /** The type code that {@link #retype} gives. */
  static int codeOf(FieldType type) {
    return retype(new ColumnDefinition(new byte[0]), type, BINARY_COLLATION, 1).type;
  }

  /** Text gets the collation, whose longest character has so many bytes. */
  static ColumnDefinition retype(
      ColumnDefinition column, FieldType type, int collation, int bytes) {
    int kept = column.flags & (KEYS | NOT_NULL);
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    int digits = Math.min(type.scale(), MICRO_DIGITS);
    int fraction = digits == 0 ? 0 : digits + 1;
    return switch (type.kind()) {
      case LONG ->
          type.jdbcType() == Types.BIGINT
              ? column.retype(ColumnTypes.LONGLONG, 20, 0, BINARY_COLLATION, kept)
              : column.retype(ColumnTypes.LONG, 11, 0, BINARY_COLLATION, kept);
      case BOOL -> column.retype(ColumnTypes.TINY, 1, 0, BINARY_COLLATION, kept);
      case DOUBLE -> {
        int scale = unlimited ? 30 : type.scale();
        int width = (unlimited ? 65 : type.precision()) + (scale > 0 ? 2 : 1);
        yield type.isFloating()
            ? column.retype(ColumnTypes.DOUBLE, 22, ANY_DECIMALS, BINARY_COLLATION, kept)
            : column.retype(ColumnTypes.DECIMAL, width, scale, BINARY_COLLATION, kept);
      }
      case DATE -> column.retype(ColumnTypes.DATE, 10, 0, BINARY_COLLATION, kept | BINARY);
      case TIME ->
          column.retype(ColumnTypes.TIME, 10 + fraction, digits, BINARY_COLLATION, kept | BINARY);
      case DATETIME ->
          column.retype(
              ColumnTypes.DATETIME, 19 + fraction, digits, BINARY_COLLATION, kept | BINARY);
      case BYTES ->
          column.retype(
              ColumnTypes.BLOB, LONGTEXT_BYTES, 0, BINARY_COLLATION, kept | BLOB | BINARY);
      default ->
          unlimited || type.precision() > WIDEST_VARCHAR
              ? column.retype(ColumnTypes.BLOB, LONGTEXT_BYTES, 0, collation, kept | BLOB)
              : column.retype(
                  ColumnTypes.VAR_STRING, (long) bytes * type.precision(), 0, collation, kept);
    };
  }
}
