package io.dxtransform.calcite.value;

import io.dxtransform.database.Floats;
import io.dxtransform.dialect.Times;
import io.dxtransform.error.SqlState;
import io.dxtransform.result.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.StringUtils;

/** Conversions between domains, as PostgreSQL makes them. */
public final class Casts {
  /** PostgreSQL's own bound on digits, which also keeps 1e999999999 from filling the heap. */
  public static final int MOST_DIGITS = 131_072;

  private static final Pattern STAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?:[\\d:.]+))? ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");

  private Casts() {}

  public static boolean exists(Domain from, Domain to) {
    return from == to
        || from == Domain.UNKNOWN
        || to.isText()
        || (from.isText() && to != Domain.OTHER)
        || (from.isNumber() && to.isNumber())
        || (from.isDate() && to.isDate())
        || (from == Domain.BOOLEAN && to == Domain.INTEGER)
        || (from == Domain.INTEGER && to == Domain.BOOLEAN)
        || (from.isDate() && from != Domain.DATE && to == Domain.TIME);
  }

  /** Converts a value of a domain from which a cast {@link #exists}. */
  public static Object cast(Object value, Domain to) throws SQLException {
    if (to == Domain.CHAR) {
      return value instanceof CharValue ? value : new CharValue(text(value));
    } else if (to == Domain.TEXT || to == Domain.OTHER) {
      return text(value);
    }
    boolean isText = value instanceof String || value instanceof CharValue;
    try {
      return isText ? parse(value.toString(), to) : convert(value, to);
    } catch (ArithmeticException e) {
      throw SqlState.OUT_OF_RANGE.error("A value is out of range for type " + to + ".");
    } catch (IllegalArgumentException | DateTimeException | ClassCastException e) {
      SqlState failure = to.isDate() || to == Domain.TIME ? SqlState.BAD_DATE : SqlState.BAD_TEXT;
      throw failure.error(
          "\"" + StringUtils.abbreviate(text(value), 100) + "\" cannot be read as " + to + ".");
    }
  }

  private static Object convert(Object value, Domain to) {
    switch (to) {
      case BOOLEAN:
        return value instanceof Boolean ? value : (Object) ((Long) value != 0);
      case INTEGER:
        return (long) Math.toIntExact(whole(value));
      case BIGINT:
        return whole(value);
      case DECIMAL:
        return decimal((Number) value);
      case REAL:
        return inRange(((Number) value).floatValue(), (Number) value);
      case DOUBLE:
        return inRange(((Number) value).doubleValue(), (Number) value);
      case DATE:
        return local(value).toLocalDate();
      case TIMESTAMP:
        return local(value);
      case TIMESTAMPTZ:
        return value instanceof Instant ? value : zoned(local(value));
      case TIME:
        return value instanceof LocalTime ? value : local(value).toLocalTime();
      case BYTES:
        return byte[].class.cast(value);
      case UUID:
        return UUID.class.cast(value);
      default:
        return IntervalValue.class.cast(value);
    }
  }

  private static Number inRange(Number result, Number from) {
    boolean zero =
        from instanceof BigDecimal ? ((BigDecimal) from).signum() == 0 : from.doubleValue() == 0;
    boolean infinite = !(from instanceof BigDecimal) && Double.isInfinite(from.doubleValue());
    if ((result.doubleValue() == 0) != zero
        || Double.isInfinite(result.doubleValue()) != infinite) {
      throw new ArithmeticException();
    }
    return result;
  }

  private static long whole(Object value) {
    if (value instanceof Long) {
      return (Long) value;
    } else if (value instanceof Boolean) {
      return (Boolean) value ? 1 : 0;
    } else if (value instanceof BigDecimal) {
      return ((BigDecimal) value).setScale(0, RoundingMode.HALF_UP).longValueExact();
    }
    return new BigDecimal(Math.rint(((Number) value).doubleValue())).longValueExact();
  }

  private static BigDecimal decimal(Number value) {
    if (value instanceof BigDecimal) {
      return (BigDecimal) value;
    } else if (value instanceof Long) {
      return BigDecimal.valueOf((Long) value);
    }
    MathContext digits = new MathContext(value instanceof Float ? 6 : 15, RoundingMode.HALF_EVEN);
    return plain(new BigDecimal(value.doubleValue(), digits).stripTrailingZeros());
  }

  /** The number with no negative scale, so that it prints without an exponent. */
  public static BigDecimal plain(BigDecimal number) {
    if (number.precision() - (long) number.scale() > MOST_DIGITS || number.scale() > MOST_DIGITS) {
      throw new ArithmeticException();
    }
    return number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
  }

  /** The wall-clock time of a date or timestamp, in the JVM's zone. */
  public static LocalDateTime local(Object value) {
    if (value instanceof LocalDate) {
      return ((LocalDate) value).atStartOfDay();
    }
    return value instanceof Instant
        ? LocalDateTime.ofInstant((Instant) value, ZoneId.systemDefault())
        : (LocalDateTime) value;
  }

  /** The instant of a wall-clock time in the JVM's zone. */
  public static Instant zoned(LocalDateTime time) {
    return time.atZone(ZoneId.systemDefault()).withLaterOffsetAtOverlap().toInstant();
  }

  private static Object parse(String given, Domain to) {
    String text = given.trim();
    switch (to) {
      case BOOLEAN:
        return truth(text.toLowerCase(Locale.ROOT));
      case INTEGER:
      case BIGINT:
        return convert(new BigInteger(number(text)).longValueExact(), to);
      case DECIMAL:
        return plain(new BigDecimal(number(text)));
      case REAL:
      case DOUBLE:
        return convert(
            text.matches("NaN|-?Infinity") ? Double.valueOf(text) : new BigDecimal(number(text)),
            to);
      case TIME:
        return clock(text);
      case INTERVAL:
        return IntervalValue.parse(text);
      case UUID:
        return UUID.fromString(require(text.length() == 36, text));
      case BYTES:
        return require(given.indexOf('\\') < 0, given).getBytes(StandardCharsets.UTF_8);
      default:
        return stamp(text, to);
    }
  }

  private static String number(String text) {
    return require(text.length() <= MOST_DIGITS && NUMBER.matcher(text).matches(), text);
  }

  private static String require(boolean valid, String text) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
    return text;
  }

  private static boolean truth(String text) {
    return !require(text.matches("t|true|y|yes|on|1|f|false|n|no|off|0"), text)
        .matches("[fn0].*|off");
  }

  private static LocalTime clock(String text) {
    return LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text);
  }

  private static Object stamp(String text, Domain to) {
    Matcher parts = STAMP.matcher(text);
    require(parts.matches(), text);
    LocalDateTime time =
        LocalDate.of(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)))
            .atTime(parts.group(4) == null ? LocalTime.MIDNIGHT : clock(parts.group(4)));
    return to == Domain.TIMESTAMPTZ && parts.group(5) != null
        ? time.toInstant(ZoneOffset.of(parts.group(5)))
        : convert(time, to);
  }

  public static String text(Object value) {
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    } else if (value instanceof Double || value instanceof Float) {
      return floating((Number) value);
    } else if (value instanceof LocalDateTime) {
      return Times.STAMP.format((LocalDateTime) value);
    } else if (value instanceof LocalTime) {
      return Times.CLOCK.format((LocalTime) value);
    } else if (value instanceof Instant) {
      return String.valueOf(Value.of(value).getString());
    } else if (value instanceof byte[]) {
      return "\\x" + Hex.encodeHexString((byte[]) value);
    }
    return value.toString();
  }

  private static String floating(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      return number.toString();
    } else if (number.doubleValue() == 0) {
      return number.toString().replace(".0", "");
    }
    return Floats.print(
        new BigDecimal(number.toString()), -4, number instanceof Float ? 6 : 15, "e%+03d");
  }
}
