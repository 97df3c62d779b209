package io.dxtransform.syntax;

import io.dxtransform.table.Kind;
import java.io.InputStream;
import java.io.Reader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a constant or a bound parameter is, as far as comparing a column with it goes. */
public enum Operand {
  TEXT,
  NUMBER,
  /** A floating-point parameter. */
  FLOAT,
  TIME,
  /** NULL, or a parameter that is not bound yet. */
  NOTHING,
  /** A value of some other type, such as a UUID. */
  OBJECT,
  /**
   * A stream, which can be sent only once, a pattern that ends in its escape character, or an OID.
   */
  UNSAFE;

  private static final Pattern OTHER_ESCAPE = Pattern.compile("\\\\(?![\\\\%_])");

  /**
   * Whether PostgreSQL could make of this text a pattern that ends in its escape character. It does
   * so of {@code E'a\x5c'}, and of {@code N'a\ '}, whose space it drops.
   */
  public static boolean mayEndInEscape(String text) {
    return OTHER_ESCAPE.matcher(text).find();
  }

  public static Operand of(@Nullable Object value) {
    if (value instanceof Double || value instanceof Float) {
      return FLOAT;
    } else if (value instanceof Number || value instanceof Boolean) {
      return NUMBER;
    } else if (value instanceof String) {
      return ((String) value).endsWith("\\") ? UNSAFE : TEXT;
    } else if (value == null) {
      return NOTHING;
    } else if (value instanceof java.util.Date || value instanceof java.time.temporal.Temporal) {
      return TIME;
    }
    return value instanceof InputStream || value instanceof Reader ? UNSAFE : OBJECT;
  }

  /** Whether MySQL or H2 would compare such a column with it and not convert the column. */
  boolean suits(Kind column) {
    switch (this) {
      case NOTHING:
      case TEXT:
        return true;
      case NUMBER:
      case FLOAT:
        return column.isNumber() || column == Kind.BOOL;
      case TIME:
        return column.isTemporal();
      case OBJECT:
        return column == Kind.OTHER || column == Kind.BYTES;
      default:
        return false;
    }
  }
}
