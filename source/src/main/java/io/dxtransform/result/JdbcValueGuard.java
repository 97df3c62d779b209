package io.dxtransform.result;

import io.dxtransform.error.SqlState;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the arrays, LOBs and nested results that a client gets, since the real driver's own would
 * lead to the real connection.
 */
public final class JdbcValueGuard {
  private JdbcValueGuard() {}

  public static SQLException refusal(String method) {
    return SqlState.refusal(
        method,
        "it could change data or reach the real driver",
        "Read with a query and its getters");
  }

  public static <T> T unwrap(Object ours, Class<T> wanted) throws SQLException {
    if (!wanted.isInstance(ours)) {
      throw refusal("to unwrap to " + wanted.getName());
    }
    return wanted.cast(ours);
  }

  /** A real result without protected rows, such as metadata, that belongs to no statement. */
  public static @Nullable ResultSet result(@Nullable ResultSet real) throws SQLException {
    return real == null
        ? null
        : Result.detached(new RealRows(real), real.getType() != ResultSet.TYPE_FORWARD_ONLY);
  }

  public static <T> @Nullable T guard(@Nullable Object value, Class<T> type) throws SQLException {
    Object guarded =
        type == Blob.class && value != null ? new GuardedBlob((Blob) value, false) : guard(value);
    if (guarded != null && !type.isPrimitive() && !type.isInstance(guarded)) {
      throw refusal("a value of " + type.getName());
    }
    @SuppressWarnings("unchecked") // A primitive's class cannot cast, but its box is what T means.
    T typed = (T) guarded;
    return typed;
  }

  /** The value itself if it is plain data, or else a wrapper that only reads. */
  public static @Nullable Object guard(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof java.util.Date) {
      return value;
    } else if (value instanceof java.sql.Array) {
      return new GuardedArray((java.sql.Array) value);
    } else if (value instanceof ResultSet) {
      return row((ResultSet) value);
    } else if (value instanceof Clob) {
      // It comes first, as MariaDB's Clob is also a Blob.
      return new GuardedClob((Clob) value, false);
    } else if (value instanceof Blob) {
      return new GuardedBlob((Blob) value, false);
    } else if (value instanceof SQLXML) {
      return new GuardedXml((SQLXML) value);
    }
    return value instanceof Object[] ? elements((Object[]) value) : value;
  }

  /** H2 gives a ROW value as a result. One with a statement is a cursor, perhaps one of ours. */
  private static @Nullable Object row(ResultSet value) throws SQLException {
    if (value.getStatement() != null) {
      value.close();
      throw Locators.cursor();
    }
    return result(value);
  }

  private static Object elements(@Nullable Object[] array) throws SQLException {
    @Nullable Object[] result = array;
    for (int i = 0; i < array.length; i++) {
      Object guarded = guard(array[i]);
      if (guarded != array[i]) {
        result = result == array ? Arrays.copyOf(array, array.length, Object[].class) : result;
        result[i] = guarded;
      }
    }
    return result;
  }

  /** A new LOB, which the client may fill because it belongs to no table. */
  public static Object blank(Object real) throws SQLException {
    if (real instanceof Clob) {
      return new GuardedClob((Clob) real, true);
    }
    return real instanceof Blob
        ? new GuardedBlob((Blob) real, true)
        : new GuardedXml((SQLXML) real);
  }

  private static <T> T writable(T real, boolean blank) throws SQLException {
    if (!blank) {
      throw refusal("to change a LOB that a query returned");
    }
    return real;
  }

  /** What the real driver needs in place of a value of ours that comes back as a parameter. */
  public static @Nullable Object real(@Nullable Object value) {
    if (value instanceof GuardedBlob) {
      return ((GuardedBlob) value).real();
    } else if (value instanceof GuardedClob) {
      return ((GuardedClob) value).real();
    } else if (value instanceof GuardedXml) {
      return ((GuardedXml) value).real();
    }
    return value instanceof GuardedArray ? ((GuardedArray) value).real() : value;
  }

  private static final class GuardedArray extends ArraySurface {
    private final java.sql.Array real;

    GuardedArray(java.sql.Array real) {
      this.real = real;
    }

    @Override
    java.sql.Array real() {
      return real;
    }

    /** Clients show an array by this text, and pgjdbc binds a foreign one by it. */
    @Override
    public String toString() {
      return real.toString();
    }
  }

  private static final class GuardedBlob extends BlobSurface {
    private final Blob real;
    private final boolean blank;

    GuardedBlob(Blob real, boolean blank) throws SQLException {
      this.real = Locators.requireContent(real);
      this.blank = blank;
    }

    @Override
    Blob writable() throws SQLException {
      return JdbcValueGuard.writable(real, blank);
    }

    @Override
    Blob real() {
      return real;
    }
  }

  private static final class GuardedClob extends ClobSurface {
    private final Clob real;
    private final boolean blank;

    GuardedClob(Clob real, boolean blank) {
      this.real = real;
      this.blank = blank;
    }

    @Override
    Clob writable() throws SQLException {
      return JdbcValueGuard.writable(real, blank);
    }

    @Override
    Clob real() {
      return real;
    }
  }

  private static final class GuardedXml extends XmlSurface {
    private final SQLXML real;

    GuardedXml(SQLXML real) {
      this.real = real;
    }

    @Override
    SQLXML real() {
      return real;
    }
  }
}
