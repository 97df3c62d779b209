package io.dxtransform.cli.scan;

import io.dxtransform.table.FieldType;
import io.dxtransform.value.array.ArrayType;
import java.sql.Types;
import java.util.Locale;

/** As much of a column's type as says what it can hold. An array has its elements' type. */
public enum ValueType {
  TEXT,
  JSON,
  XML,
  /** One with nine digits or more. */
  INTEGER,
  SMALL_INTEGER,
  DECIMAL,
  DATE,
  BYTES,
  UUID,
  NETWORK,
  POINT,
  SEARCH_VECTOR,
  /** One such as a composite or an hstore, of which only the text is known. */
  OTHER,
  /** A boolean, an enum, a time or a single character, which identifies nobody. */
  HARMLESS;

  private static final int SSN_DIGITS = 9;

  public static ValueType of(FieldType declared) {
    ArrayType array = ArrayType.of(declared);
    FieldType type = array == null ? declared : array.element();
    switch (type.kind()) {
      case STRING:
        return type.precision() == 1 ? HARMLESS : TEXT;
      case LONG:
        return type.jdbcType() == Types.INTEGER || type.jdbcType() == Types.BIGINT
            ? INTEGER
            : SMALL_INTEGER;
      case DOUBLE:
        return !type.isFloating() && type.scale() == 0 && type.precision() >= SSN_DIGITS
            ? INTEGER
            : DECIMAL;
      case DATE:
      case DATETIME:
        return DATE;
      case BYTES:
        return byName(type) == POINT ? POINT : BYTES;
      case OTHER:
        return type.labels().isEmpty() ? byName(type) : HARMLESS;
      default:
        return HARMLESS;
    }
  }

  private static ValueType byName(FieldType type) {
    switch (plainName(type)) {
      case "citext":
        return TEXT;
      case "json":
      case "jsonb":
        return JSON;
      case "xml":
        return XML;
      case "money":
        return DECIMAL;
      case "oid":
        return BYTES;
      case "uuid":
        return UUID;
      case "inet":
      case "inet4":
      case "inet6":
      case "cidr":
        return NETWORK;
      case "point":
      case "geography":
      case "geometry":
        return POINT;
      case "tsvector":
        return SEARCH_VECTOR;
      case "enum":
      case "set":
      case "bit":
      case "interval":
      case "vector":
        return HARMLESS;
      default:
        return OTHER;
    }
  }

  /** The type's name in lower case, without its schema and size: citext for public.citext[]. */
  public static String plainName(FieldType type) {
    String name = String.valueOf(type.sourceName()).toLowerCase(Locale.ROOT);
    return name.replaceFirst("(?s)[(\\[].*", "").replaceFirst("^.*\\.", "");
  }

  public boolean isNumber() {
    return this == INTEGER || this == SMALL_INTEGER || this == DECIMAL;
  }

  boolean holdsText() {
    return this == TEXT || this == JSON || this == XML || this == OTHER || this == SEARCH_VECTOR;
  }
}
