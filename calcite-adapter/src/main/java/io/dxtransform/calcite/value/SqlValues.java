package io.dxtransform.calcite.value;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** Order, equality and size of values that are not NULL and share a domain. */
public final class SqlValues {
  private static final int OBJECT = 24;
  private static final int REFERENCE = 8;

  private SqlValues() {}

  @SuppressWarnings("unchecked") // Each remaining domain's class is comparable with itself.
  public static int compare(Object left, Object right) {
    if (left instanceof Long) {
      return Long.compare((Long) left, (Long) right);
    } else if (left instanceof String || left instanceof CharValue) {
      return byCodePoint(left.toString(), right.toString());
    } else if (left instanceof Double || left instanceof Float) {
      // Adding zero makes the negative zero positive.
      return Double.compare(((Number) left).doubleValue() + 0, ((Number) right).doubleValue() + 0);
    } else if (left instanceof byte[]) {
      return Hex.encodeHexString((byte[]) left).compareTo(Hex.encodeHexString((byte[]) right));
    } else if (left instanceof UUID) {
      return left.toString().compareTo(right.toString());
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  private static int byCodePoint(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }

  /** An object whose {@code equals} is SQL's equality. */
  public static Object key(Object value) {
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).stripTrailingZeros();
    } else if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0;
    }
    return value instanceof byte[] ? ByteBuffer.wrap((byte[]) value) : value;
  }

  /** A key for the first values of a row, under which NULL equals NULL. */
  public static List<@Nullable Object> key(@Nullable Object[] row, int count) {
    @Nullable Object[] keys = new Object[count];
    for (int i = 0; i < count; i++) {
      Object value = row[i];
      keys[i] = value == null ? null : key(value);
    }
    return Arrays.asList(keys);
  }

  /**
   * A hash of a {@link #key}, or of null for none. Unlike with {@code hashCode}, no set of values
   * makes many of them collide.
   */
  public static long hash(@Nullable Object key) {
    if (key instanceof Long) {
      return (Long) key;
    }
    Hasher hasher = Hashing.sipHash24().newHasher();
    for (Object part : key instanceof List ? (List<?>) key : Collections.singleton(key)) {
      if (part instanceof Long) {
        hasher.putLong((Long) part);
      } else if (part instanceof ByteBuffer) {
        hasher.putBytes(((ByteBuffer) part).duplicate()).putInt(((ByteBuffer) part).remaining());
      } else if (part == null || part instanceof IntervalValue) {
        // Equal intervals may print differently.
        hasher.putInt(Objects.hashCode(part));
      } else {
        String text = part.toString();
        hasher.putBytes(text.getBytes(StandardCharsets.UTF_8)).putInt(text.length());
      }
    }
    return hasher.hash().asLong();
  }

  /** No fewer bytes than a row takes on the heap, or in a file. */
  public static long size(@Nullable Object[] row) {
    long bytes = OBJECT + (long) REFERENCE * row.length;
    for (Object value : row) {
      bytes += value == null ? 0 : sizeOf(value);
    }
    return bytes;
  }

  public static long sizeOf(Object value) {
    if (value instanceof Long || value instanceof Double || value instanceof LocalDate) {
      return OBJECT;
    } else if (value instanceof String) {
      return 2 * OBJECT + 2L * ((String) value).length();
    } else if (value instanceof CharValue) {
      return 5 * OBJECT + 4L * ((CharValue) value).shown().length();
    } else if (value instanceof byte[]) {
      return OBJECT + (long) ((byte[]) value).length;
    } else if (value instanceof BigDecimal) {
      int digits = ((BigDecimal) value).precision();
      return digits <= 18 ? 2 * OBJECT : 5L * OBJECT + digits;
    }
    return 3 * OBJECT;
  }
}
