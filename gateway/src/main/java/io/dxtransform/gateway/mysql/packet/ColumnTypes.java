package io.dxtransform.gateway.mysql.packet;

/** The type codes of columns and parameters. */
public final class ColumnTypes {
  public static final int TINY = 1;
  public static final int SHORT = 2;
  public static final int LONG = 3;
  public static final int FLOAT = 4;
  public static final int DOUBLE = 5;
  public static final int NULL = 6;
  public static final int TIMESTAMP = 7;
  public static final int LONGLONG = 8;
  public static final int INT24 = 9;
  public static final int DATE = 10;
  public static final int TIME = 11;
  public static final int DATETIME = 12;
  public static final int YEAR = 13;
  public static final int BIT = 16;
  public static final int DECIMAL = 246;
  public static final int TINY_BLOB = 249;
  public static final int BLOB = 252;
  public static final int VAR_STRING = 253;

  private static final int OLD_DECIMAL = 0;

  private ColumnTypes() {}

  /** The bytes that a number takes in the binary protocol, or -1 where a length comes first. */
  public static int fixedSize(int type) {
    return switch (type) {
      case NULL -> 0;
      case TINY -> 1;
      case SHORT, YEAR -> 2;
      case LONG, INT24, FLOAT -> 4;
      case LONGLONG, DOUBLE -> 8;
      default -> -1;
    };
  }

  public static boolean isTemporal(int type) {
    return type == DATE || type == TIME || type == DATETIME || type == TIMESTAMP;
  }

  /** Whether the binary protocol has the same form for it as the text protocol. */
  public static boolean isAlwaysText(int type) {
    return fixedSize(type) < 0 && !isTemporal(type);
  }

  public static boolean isDecimal(int type) {
    return type == DECIMAL || type == OLD_DECIMAL;
  }

  public static boolean isBlob(int type) {
    return type >= TINY_BLOB && type <= BLOB;
  }
}
