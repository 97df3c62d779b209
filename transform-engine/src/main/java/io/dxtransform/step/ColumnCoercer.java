package io.dxtransform.step;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DateColumn.DateType;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.table.Table;
import io.dxtransform.value.BadValue;
import io.dxtransform.value.Formats;
import io.dxtransform.value.array.ArrayType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns what a step wrote into a value of one field's type, or says why it is none. */
public final class ColumnCoercer {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern FRACTION = Pattern.compile(":\\d\\d\\.(\\d{1,9})$");
  private static final Pattern FIXED_WIDTH = Pattern.compile("(binary|bit)\\((\\d{1,9})\\)");
  private static final int NANO_DIGITS = 9;

  private final Field field;
  private final FieldType type;
  private final String sourceName;
  private final boolean textHoldsNul;
  private final @Nullable ArrayCoercer array;
  private final @Nullable UnaryOperator<String> intervals;
  private final @Nullable BigDecimal least;
  private final @Nullable BigDecimal greatest;

  /** For a field of the table, as the steps have typed it. */
  public ColumnCoercer(Field field, Table table) {
    this.field = field;
    textHoldsNul = table.textHoldsNul();
    type = field.type();
    sourceName = ValueLimits.sourceName(type);
    least = type.kind().isNumber() ? ValueLimits.least(type) : null;
    greatest = type.kind().isNumber() ? ValueLimits.greatest(type) : null;
    intervals = IntervalText.checkFor(String.valueOf(type.sourceName()));
    ArrayType arrayType = ArrayType.of(type);
    array = arrayType == null ? null : new ArrayCoercer(arrayType, field.name(), table);
  }

  public static Column nullOf(Kind kind) {
    switch (kind) {
      case LONG:
        return new LongColumn();
      case DOUBLE:
        return new DoubleColumn();
      case BOOL:
        return new BoolColumn();
      case BYTES:
        return new BytesColumn();
      case DATE:
        return new DateColumn((java.sql.Date) null);
      case TIME:
        return new DateColumn((Time) null);
      case DATETIME:
        return new DateColumn();
      default:
        return new StringColumn();
    }
  }

  public Column apply(@Nullable Column value) {
    if (value instanceof Md5Column && type.kind() == Kind.STRING) {
      // Hex digits fit any text, so they need not be computed yet.
      return value;
    }
    if (value == null || value.getRawData() == null) {
      return nullOf(type.kind());
    }
    try {
      return convert(value);
    } catch (BadValue e) {
      throw new BadValue("the value for \"" + field.name() + "\" does not fit: " + e.getMessage());
    }
  }

  Column convert(Column value) {
    switch (type.kind()) {
      case STRING:
        requireNoNul(String.valueOf(value.asString()));
        return value.getClass() == StringColumn.class ? value : new StringColumn(value.asString());
      case LONG:
        BigInteger whole =
            value instanceof DateColumn
                ? BigInteger.valueOf(Objects.requireNonNull(value.asLong()))
                : value.asBigInteger();
        inRange(new BigDecimal(whole));
        return new LongColumn(whole);
      case DOUBLE:
        return type.isFloating() ? floating(value) : decimal(value);
      case BOOL:
        return new BoolColumn(value.asBoolean());
      case BYTES:
        return new BytesColumn(bytes(Objects.requireNonNull(value.asBytes())));
      case OTHER:
        requireNoNul(String.valueOf(value.asString()));
        return array == null
            ? new StringColumn(other(String.valueOf(value.asString())))
            : array.apply(value);
      default:
        return temporal(value);
    }
  }

  private void requireNoNul(String text) {
    if (!textHoldsNul && text.indexOf(0) >= 0) {
      throw new BadValue("it holds a NUL, which this database's text cannot");
    }
  }

  private Column floating(Column value) {
    double number = Objects.requireNonNull(value.asDouble());
    if (type.jdbcType() != Types.REAL) {
      return new DoubleColumn(number);
    }
    float narrow = (float) number;
    if (Float.isInfinite(narrow) != Double.isInfinite(number)) {
      throw new BadValue("it is out of the type's range");
    }
    return new DoubleColumn(narrow);
  }

  private Column decimal(Column value) {
    BigDecimal number = Objects.requireNonNull(value.asBigDecimal());
    if (type.precision() != FieldType.UNLIMITED) {
      number = number.setScale(type.scale(), RoundingMode.HALF_UP);
    }
    inRange(number);
    return new DoubleColumn(number);
  }

  private void inRange(BigDecimal number) {
    if ((least != null && number.compareTo(least) < 0)
        || (greatest != null && number.compareTo(greatest) > 0)) {
      throw new BadValue("it is out of the type's range");
    }
  }

  /** Pads as a fixed-width column does: binary on the right, and bits on the left. */
  private byte[] bytes(byte[] bytes) {
    Matcher fixed = FIXED_WIDTH.matcher(sourceName);
    int most = type.precision() == FieldType.UNLIMITED ? Integer.MAX_VALUE : type.precision();
    if (!fixed.matches()) {
      requireRoom(bytes.length <= most);
      return bytes;
    }
    int size = Integer.parseInt(fixed.group(2));
    if (fixed.group(1).equals("binary")) {
      requireRoom(bytes.length <= size);
      return Arrays.copyOf(bytes, size);
    }
    byte[] bits = new byte[(size + Byte.SIZE - 1) / Byte.SIZE];
    requireRoom(bytes.length <= bits.length && new BigInteger(1, bytes).bitLength() <= size);
    System.arraycopy(bytes, 0, bits, bits.length - bytes.length, bytes.length);
    return bits;
  }

  private static void requireRoom(boolean fits) {
    if (!fits) {
      throw new BadValue("it has more bytes than the type holds");
    }
  }

  private String other(String text) {
    if (sourceName.equals("uuid")) {
      if (!UUID_TEXT.matcher(text).matches()) {
        throw new BadValue("it is not a UUID");
      }
      return text.toLowerCase(Locale.ROOT);
    }
    if ((sourceName.equals("json") || sourceName.equals("jsonb")) && !StrictJson.isValid(text)) {
      throw new BadValue("it is not JSON");
    }
    if (sourceName.equals("inet") || sourceName.equals("cidr")) {
      return NetworkText.canonical(text, sourceName.equals("cidr"));
    }
    if (intervals != null) {
      return intervals.apply(text);
    }
    if (!type.labels().isEmpty() && !type.labels().contains(text)) {
      throw new BadValue("it is none of the enum's labels");
    }
    return text;
  }

  private Column temporal(Column value) {
    Timestamp instant = instant(value);
    int unit = (int) Math.pow(10, NANO_DIGITS - Math.min(NANO_DIGITS, type.scale()));
    instant.setNanos(instant.getNanos() / unit * unit);
    LocalDateTime clock = instant.toLocalDateTime();
    if (type.kind() == Kind.TIME) {
      return DateColumn.ofClock(clock.with(LocalDate.ofEpochDay(0)), DateType.TIME);
    }
    // A year BC reads as a positive one, which shows when it is converted back.
    if (clock.getYear() > 9999 || Timestamp.valueOf(clock).toInstant().isAfter(later(instant))) {
      throw new BadValue("its year is not from 1 to 9999");
    }
    return type.kind() == Kind.DATE
        ? DateColumn.ofClock(clock.toLocalDate().atStartOfDay(), DateType.DATE)
        : new DateColumn(instant);
  }

  /** A day later, to allow for the hour that repeats when summer time ends. */
  private static Instant later(Timestamp instant) {
    return instant.toInstant().plus(1, ChronoUnit.DAYS);
  }

  private Timestamp instant(Column value) {
    if (value instanceof DateColumn) {
      return Objects.requireNonNull(((DateColumn) value).asTimestamp());
    }
    if (!(value instanceof StringColumn)) {
      return new Timestamp(Objects.requireNonNull(value.asDate()).getTime());
    }
    String text = String.valueOf(value.asString());
    Formats formats = Formats.current();
    TimeZone zone = type.kind() == Kind.DATETIME ? formats.zone() : TimeZone.getDefault();
    Timestamp instant = new Timestamp(formats.parse(text, zone).getTime());
    Matcher fraction = FRACTION.matcher(text);
    if (fraction.find()) {
      instant.setNanos(Integer.parseInt(StringUtils.rightPad(fraction.group(1), NANO_DIGITS, '0')));
    }
    return instant;
  }
}
