package io.dxtransform.step;

import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.Formats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values that a type can hold. */
public final class ValueLimits {
  private ValueLimits() {}

  /** The least value of an integer type, or of a decimal one with a precision; else null. */
  public static @Nullable BigDecimal least(FieldType type) {
    BigDecimal greatest = greatest(type);
    if (isYear(type)) {
      return BigDecimal.valueOf(1901);
    }
    if (type.unsigned()) {
      return BigDecimal.ZERO;
    }
    if (greatest == null) {
      return null;
    }
    return bits(type) > 0 ? greatest.negate().subtract(BigDecimal.ONE) : greatest.negate();
  }

  public static @Nullable BigDecimal greatest(FieldType type) {
    if (isYear(type)) {
      return BigDecimal.valueOf(2155);
    }
    int bits = bits(type);
    if (bits > 0) {
      BigInteger past = BigInteger.ONE.shiftLeft(type.unsigned() ? bits : bits - 1);
      return new BigDecimal(past.subtract(BigInteger.ONE));
    }
    if (type.isFloating() || type.precision() == FieldType.UNLIMITED) {
      return null;
    }
    BigInteger nines = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    return new BigDecimal(nines, type.scale());
  }

  /** pgjdbc reads the infinite dates as the ends of the range of a long. */
  public static boolean isInfinite(long millis) {
    return Math.abs(millis) > Long.MAX_VALUE / 2;
  }

  /** Whether a time or timestamp is an instant, and not just what a clock shows. */
  public static boolean isZoned(FieldType type) {
    String name = sourceName(type);
    return type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE
        || type.jdbcType() == Types.TIME_WITH_TIMEZONE
        || name.contains("with time zone")
        || name.startsWith("timestamptz");
  }

  /** The most code points that {@code Column.asString} can give, or UNLIMITED. */
  public static int textWidth(FieldType type, Formats formats) {
    switch (type.kind()) {
      case STRING:
      case BYTES:
        return type.precision();
      case BOOL:
        return "false".length();
      case LONG:
        return bits(type) > 0 ? Long.toString(Long.MIN_VALUE).length() : FieldType.UNLIMITED;
      case DOUBLE:
        // The sign, the point and a leading zero come on top of the digits.
        return greatest(type) == null
            ? FieldType.UNLIMITED
            : type.precision() + Math.abs(type.scale()) + 3;
      case DATE:
      case TIME:
      case DATETIME:
        // A year can have nine digits.
        return formats.hasDefaultDatePatterns()
            ? Formats.DATETIME.length() + 5
            : FieldType.UNLIMITED;
      default:
        return FieldType.UNLIMITED;
    }
  }

  /** The source's spelling in lower case; empty for a type that a step gave. */
  public static String sourceName(FieldType type) {
    String name = type.sourceName();
    return name == null ? "" : name.toLowerCase(Locale.ROOT);
  }

  /** MySQL's YEAR. */
  private static boolean isYear(FieldType type) {
    return type.kind() == Kind.LONG && sourceName(type).startsWith("year");
  }

  private static int bits(FieldType type) {
    if (type.kind() != Kind.LONG) {
      return 0;
    }
    switch (type.jdbcType()) {
      case Types.TINYINT:
        return Byte.SIZE;
      case Types.SMALLINT:
        return Short.SIZE;
      case Types.INTEGER:
        return sourceName(type).startsWith("mediumint") ? 24 : Integer.SIZE;
      case Types.BIGINT:
        return Long.SIZE;
      default:
        return 0;
    }
  }
}
