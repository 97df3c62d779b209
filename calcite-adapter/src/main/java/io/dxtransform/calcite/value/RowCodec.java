package io.dxtransform.calcite.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as bytes and reads them back unchanged, to a decimal's scale and a CHAR's padding.
 */
public final class RowCodec {
  /** The first byte of a value. */
  private enum Tag {
    NULL,
    FALSE,
    TRUE,
    INT,
    LONG,
    DECIMAL,
    FLOAT,
    DOUBLE,
    LATIN_1,
    UTF_16,
    CHAR,
    DATE,
    TIME,
    TIMESTAMP,
    INSTANT,
    INTERVAL,
    BYTES,
    UUID
  }

  private static final Tag[] TAGS = Tag.values();

  private RowCodec() {}

  /** The buffer must have room for {@link SqlValues#size} bytes. */
  public static void write(@Nullable Object[] row, ByteBuffer out) {
    out.putInt(row.length);
    for (Object value : row) {
      writeValue(value, out);
    }
  }

  public static @Nullable Object[] read(ByteBuffer in) {
    @Nullable Object[] row = new Object[in.getInt()];
    for (int i = 0; i < row.length; i++) {
      row[i] = readValue(in);
    }
    return row;
  }

  private static void writeValue(@Nullable Object value, ByteBuffer out) {
    if (value == null) {
      tag(Tag.NULL, out);
    } else if (value instanceof Long) {
      long number = (Long) value;
      if (number == (int) number) {
        tag(Tag.INT, out).putInt((int) number);
      } else {
        tag(Tag.LONG, out).putLong(number);
      }
    } else if (value instanceof String) {
      writeText((String) value, out);
    } else if (value instanceof BigDecimal) {
      BigDecimal number = (BigDecimal) value;
      writeBytes(number.unscaledValue().toByteArray(), tag(Tag.DECIMAL, out))
          .putInt(number.scale());
    } else if (value instanceof Boolean) {
      tag((Boolean) value ? Tag.TRUE : Tag.FALSE, out);
    } else if (value instanceof Float) {
      tag(Tag.FLOAT, out).putFloat((Float) value);
    } else if (value instanceof Double) {
      tag(Tag.DOUBLE, out).putDouble((Double) value);
    } else if (value instanceof CharValue) {
      writeText(((CharValue) value).shown(), tag(Tag.CHAR, out));
    } else if (value instanceof LocalDate) {
      tag(Tag.DATE, out).putLong(((LocalDate) value).toEpochDay());
    } else if (value instanceof LocalTime) {
      tag(Tag.TIME, out).putLong(((LocalTime) value).toNanoOfDay());
    } else if (value instanceof LocalDateTime) {
      LocalDateTime time = (LocalDateTime) value;
      tag(Tag.TIMESTAMP, out).putLong(time.toLocalDate().toEpochDay());
      out.putLong(time.toLocalTime().toNanoOfDay());
    } else if (value instanceof Instant) {
      Instant time = (Instant) value;
      tag(Tag.INSTANT, out).putLong(time.getEpochSecond()).putInt(time.getNano());
    } else if (value instanceof IntervalValue) {
      IntervalValue interval = (IntervalValue) value;
      Duration time = interval.time();
      tag(Tag.INTERVAL, out).putLong(interval.months()).putLong(interval.days());
      out.putLong(time.getSeconds()).putInt(time.getNano());
    } else if (value instanceof UUID) {
      UUID id = (UUID) value;
      tag(Tag.UUID, out).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
    } else {
      writeBytes((byte[]) value, tag(Tag.BYTES, out));
    }
  }

  private static @Nullable Object readValue(ByteBuffer in) {
    Tag tag = TAGS[in.get()];
    switch (tag) {
      case NULL:
        return null;
      case FALSE:
      case TRUE:
        return tag == Tag.TRUE;
      case INT:
        return (long) in.getInt();
      case LONG:
        return in.getLong();
      case DECIMAL:
        return new BigDecimal(new BigInteger(readBytes(in)), in.getInt());
      case FLOAT:
        return in.getFloat();
      case DOUBLE:
        return in.getDouble();
      case LATIN_1:
        return new String(readBytes(in), StandardCharsets.ISO_8859_1);
      case UTF_16:
        return readChars(in);
      case CHAR:
        return new CharValue((String) Objects.requireNonNull(readValue(in)));
      case DATE:
        return LocalDate.ofEpochDay(in.getLong());
      case TIME:
        return LocalTime.ofNanoOfDay(in.getLong());
      case TIMESTAMP:
        return LocalDate.ofEpochDay(in.getLong()).atTime(LocalTime.ofNanoOfDay(in.getLong()));
      case INSTANT:
        return Instant.ofEpochSecond(in.getLong(), in.getInt());
      case INTERVAL:
        return new IntervalValue(
            in.getLong(), in.getLong(), Duration.ofSeconds(in.getLong(), in.getInt()));
      case UUID:
        return new UUID(in.getLong(), in.getLong());
      default:
        return readBytes(in);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the statement.
  private static ByteBuffer tag(Tag tag, ByteBuffer out) {
    return out.put((byte) tag.ordinal());
  }

  /** No Unicode encoder is used, since it would replace half of a surrogate pair. */
  private static void writeText(String text, ByteBuffer out) {
    int bits = 0;
    for (int i = 0; i < text.length(); i++) {
      bits |= text.charAt(i);
    }
    if (bits <= 0xFF) {
      writeBytes(text.getBytes(StandardCharsets.ISO_8859_1), tag(Tag.LATIN_1, out));
      return;
    }
    tag(Tag.UTF_16, out).putInt(text.length());
    for (int i = 0; i < text.length(); i++) {
      out.putChar(text.charAt(i));
    }
  }

  private static String readChars(ByteBuffer in) {
    char[] chars = new char[in.getInt()];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = in.getChar();
    }
    return new String(chars);
  }

  private static ByteBuffer writeBytes(byte[] bytes, ByteBuffer out) {
    return out.putInt(bytes.length).put(bytes);
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }
}
