package io.dxtransform.gateway.postgres.wire;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.util.PGbytea;

/** Turns a value's text, under DateStyle ISO, into the bytes that the server would send for it. */
public final class BinaryValues {
  /** For the types whose bytes are their text. */
  public static final Function<String, byte[]> TEXT = text -> text.getBytes(StandardCharsets.UTF_8);

  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final Pattern TIME = Pattern.compile("(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d+))?");
  private static final Pattern STAMP =
      Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d)(?: ([\\d:.]+)([+-][\\d:]+)?)?( BC)?");

  private BinaryValues() {}

  /** Null for a type that only the server can write. */
  public static @Nullable Function<String, byte[]> encoder(int type) {
    return switch (type) {
      case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.NAME, Oid.JSON -> TEXT;
      case Oid.JSONB -> text -> TEXT.apply("\1" + text);
      case Oid.BOOL -> text -> new byte[] {(byte) (text.equals("t") ? 1 : 0)};
      case Oid.INT2 -> text -> Shorts.toByteArray(Short.parseShort(text));
      case Oid.INT4 -> text -> Ints.toByteArray(Integer.parseInt(text));
      case Oid.INT8 -> text -> Longs.toByteArray(Long.parseLong(text));
      case Oid.FLOAT4 -> text -> Ints.toByteArray(Float.floatToIntBits(Float.parseFloat(text)));
      case Oid.FLOAT8 ->
          text -> Longs.toByteArray(Double.doubleToLongBits(Double.parseDouble(text)));
      case Oid.NUMERIC -> BinaryValues::numeric;
      case Oid.UUID -> text -> HexFormat.of().parseHex(text.replace("-", ""));
      case Oid.BYTEA -> BinaryValues::bytea;
      case Oid.DATE -> text -> Ints.toByteArray(date(text));
      case Oid.TIME -> text -> Longs.toByteArray(microsOfDay(text));
      case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> text -> Longs.toByteArray(timestamp(text));
      default -> null;
    };
  }

  private static byte[] numeric(String text) {
    return switch (text) {
      case "NaN" -> Longs.toByteArray(0xC000_0000L);
      case "Infinity" -> Longs.toByteArray(0xD000_0020L);
      case "-Infinity" -> Longs.toByteArray(0xF000_0020L);
      default -> numeric(new BigDecimal(text));
    };
  }

  /**
   * The count of digits, the weight of the first, the sign and the scale; then digits to base
   * 10000.
   */
  private static byte[] numeric(BigDecimal number) {
    int fraction = (Math.max(0, number.scale()) + 3) / 4;
    String digits = number.abs().movePointRight(4 * fraction).toBigInteger().toString();
    digits = "0".repeat(-digits.length() & 3) + digits;
    int count = (StringUtils.stripEnd(digits, "0").length() + 3) / 4;
    ByteBuffer bytes = ByteBuffer.allocate(8 + 2 * count);
    bytes
        .putShort((short) count)
        .putShort((short) (count == 0 ? 0 : digits.length() / 4 - fraction - 1));
    bytes
        .putShort((short) (number.signum() < 0 ? 0x4000 : 0))
        .putShort((short) Math.max(0, number.scale()));
    for (int i = 0; i < count; i++) {
      bytes.putShort(Short.parseShort(digits.substring(4 * i, 4 * i + 4)));
    }
    return bytes.array();
  }

  private static byte[] bytea(String text) {
    try {
      return Objects.requireNonNull(PGbytea.toBytes(TEXT.apply(text)));
    } catch (SQLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static int date(String text) {
    return switch (text) {
      case "infinity" -> Integer.MAX_VALUE;
      case "-infinity" -> Integer.MIN_VALUE;
      default -> (int) days(parts(STAMP, text));
    };
  }

  private static long timestamp(String text) {
    if (text.endsWith("infinity")) {
      return text.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    Matcher parts = parts(STAMP, text);
    long offset = parts.group(5) == null ? 0 : ZoneOffset.of(parts.group(5)).getTotalSeconds();
    return days(parts) * MICROS_PER_DAY + microsOfDay(parts.group(4)) - offset * 1_000_000;
  }

  private static long days(Matcher stamp) {
    int year = Integer.parseInt(stamp.group(1));
    int month = Integer.parseInt(stamp.group(2));
    LocalDate first = LocalDate.of(stamp.group(6) == null ? year : 1 - year, month, 1);
    return first.toEpochDay() + Integer.parseInt(stamp.group(3)) - 1 - EPOCH_DAY;
  }

  private static long microsOfDay(String text) {
    Matcher parts = parts(TIME, text);
    long seconds = 0;
    for (int part = 1; part <= 3; part++) {
      seconds = 60 * seconds + Integer.parseInt(parts.group(part));
    }
    String fraction = Objects.toString(parts.group(4), "") + "000000";
    return seconds * 1_000_000 + Integer.parseInt(fraction.substring(0, 6));
  }

  private static Matcher parts(Pattern pattern, String text) {
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("A date or time is not in the style ISO.");
    }
    return parts;
  }
}
