package io.dxtransform.gateway.mysql.packet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Converts numbers, dates and times between the binary protocol's form and the text protocol's, so
 * that a step sees the same value under both.
 */
public final class BinaryForms {
  /** The server prints six digits of a FLOAT. */
  private static final MathContext FLOAT_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  private static final int MICRO_DIGITS = 6;
  private static final Pattern STAMP =
      Pattern.compile("(\\d+)-(\\d+)-(\\d+)(?: (\\d+):(\\d+):(\\d+)(?:\\.(\\d+))?)?");
  private static final Pattern CLOCK = Pattern.compile("(-?)(\\d+):(\\d+):(\\d+)(?:\\.(\\d+))?");

  private BinaryForms() {}

  /** Reads the length of the next value, and leaves the packet at its content. */
  public static long readLength(Payload packet, int type) {
    int size = ColumnTypes.fixedSize(type);
    return size >= 0 ? size : packet.encodedLength();
  }

  /**
   * The text of a value, given as its content. The type is not {@link ColumnTypes#isAlwaysText}.
   */
  public static String text(Payload value, int type, boolean unsigned, int decimals) {
    return switch (type) {
      case ColumnTypes.FLOAT ->
          decimal(new BigDecimal(Float.intBitsToFloat(value.int4())), decimals, FLOAT_DIGITS);
      case ColumnTypes.DOUBLE -> shortest(Double.longBitsToDouble(value.integer(8)), decimals);
      case ColumnTypes.DATE -> date(value).toString();
      case ColumnTypes.DATETIME, ColumnTypes.TIMESTAMP ->
          clock(date(value).append(' '), value, 0, decimals);
      case ColumnTypes.TIME -> {
        StringBuilder sign = new StringBuilder(next(value, 1) == 0 ? "" : "-");
        yield clock(sign, value, next(value, 4), decimals);
      }
      default -> {
        int unused = Long.SIZE - Byte.SIZE * value.remaining();
        long number = value.integer(value.remaining());
        yield unsigned ? Long.toUnsignedString(number) : Long.toString(number << unused >> unused);
      }
    };
  }

  /** {@code Double.toString} sometimes gives a digit more than the server does. */
  private static String shortest(double number, int decimals) {
    BigDecimal exact = new BigDecimal(number);
    int digits = BigDecimal.valueOf(number).stripTrailingZeros().precision();
    while (digits > 1 && exact.round(new MathContext(digits - 1)).doubleValue() == number) {
      digits--;
    }
    return decimal(exact, decimals, new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private static String decimal(BigDecimal exact, int decimals, MathContext digits) {
    return (decimals < ColumnDefinition.ANY_DECIMALS
            ? BigDecimal.valueOf(exact.doubleValue()).setScale(decimals, RoundingMode.HALF_EVEN)
            : exact.round(digits).stripTrailingZeros())
        .toPlainString();
  }

  private static StringBuilder date(Payload value) {
    StringBuilder text = new StringBuilder(digits(next(value, 2), 4));
    text.append('-').append(digits(next(value, 1), 2));
    return text.append('-').append(digits(next(value, 1), 2));
  }

  private static String clock(StringBuilder text, Payload value, long days, int decimals) {
    text.append(digits(24 * days + next(value, 1), 2));
    text.append(':').append(digits(next(value, 1), 2));
    text.append(':').append(digits(next(value, 1), 2));
    if (decimals > 0) {
      text.append('.');
      text.append(digits(next(value, 4), MICRO_DIGITS), 0, Math.min(decimals, MICRO_DIGITS));
    }
    return text.toString();
  }

  /** The fields at the end are left out when they are zero. */
  private static long next(Payload value, int size) {
    return value.remaining() == 0 ? 0 : value.integer(size);
  }

  private static String digits(long number, int width) {
    return StringUtils.leftPad(Long.toString(number), width, '0');
  }

  /** Writes a value, given as its text. The type is not {@link ColumnTypes#isAlwaysText}. */
  public static void write(PayloadBuilder row, int type, String text) {
    switch (type) {
      case ColumnTypes.FLOAT -> row.int4(Float.floatToIntBits(Float.parseFloat(text)));
      case ColumnTypes.DOUBLE -> row.integer(Double.doubleToLongBits(Double.parseDouble(text)), 8);
      case ColumnTypes.TIME -> writeTime(row, matched(CLOCK, text));
      case ColumnTypes.DATE, ColumnTypes.DATETIME, ColumnTypes.TIMESTAMP ->
          writeStamp(row, matched(STAMP, text));
      default -> row.integer(new BigInteger(text).longValue(), ColumnTypes.fixedSize(type));
    }
  }

  private static Matcher matched(Pattern form, String text) {
    Matcher parts = form.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a date or time");
    }
    return parts;
  }

  /** Some clients print a value by its length, so it is as short as the server makes it. */
  private static void writeStamp(PayloadBuilder row, Matcher parts) {
    int micros = micros(parts.group(7));
    boolean hasClock = micros + number(parts, 4) + number(parts, 5) + number(parts, 6) > 0;
    row.int1(micros > 0 ? 11 : hasClock ? 7 : 4);
    row.int2(number(parts, 1)).int1(number(parts, 2)).int1(number(parts, 3));
    if (hasClock) {
      row.int1(number(parts, 4)).int1(number(parts, 5)).int1(number(parts, 6));
      row.integer(micros, micros > 0 ? 4 : 0);
    }
  }

  private static void writeTime(PayloadBuilder row, Matcher parts) {
    int micros = micros(parts.group(5));
    int hours = number(parts, 2);
    if (micros + hours + number(parts, 3) + number(parts, 4) == 0) {
      row.int1(0);
      return;
    }
    row.int1(micros > 0 ? 12 : 8).int1(parts.group(1).length()).int4(hours / 24);
    row.int1(hours % 24).int1(number(parts, 3)).int1(number(parts, 4));
    row.integer(micros, micros > 0 ? 4 : 0);
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static int micros(@Nullable String fraction) {
    return fraction == null
        ? 0
        : Integer.parseInt(StringUtils.rightPad(fraction, MICRO_DIGITS, '0'), 0, MICRO_DIGITS, 10);
  }
}
