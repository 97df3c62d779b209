package io.dxtransform.result;

import io.dxtransform.dialect.Times;
import io.dxtransform.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A cell that is ours and not the real result's: what getObject and getString give for it. A rare
 * conversion over which real drivers disagree is refused.
 */
public final class Value {
  public static final Value NULL = new Value(null, null);

  private static final List<String> NOT_FINITE = Arrays.asList("NaN", "Infinity", "-Infinity");
  private static final Pattern CLOCK = Pattern.compile("\\s*\\d+:.*");
  private static final Pattern ZONED = Pattern.compile(".*:.*[+-]\\d\\d(:\\d\\d)*");

  private final @Nullable Object object;
  private @Nullable String text;
  private final DriverQuirks quirks;

  public Value(@Nullable Object object, @Nullable String text) {
    this(object, text, DriverQuirks.USUAL);
  }

  Value(@Nullable Object object, @Nullable String text, DriverQuirks quirks) {
    this.object = object;
    this.text = text;
    this.quirks = quirks;
  }

  /** A plain Java value, with the text that databases usually give it. */
  public static Value of(@Nullable Object object) {
    if (object instanceof Number) {
      // Its text is made if it is asked for.
      return new Value(object, null);
    } else if (object instanceof Timestamp) {
      return new Value(object, Times.STAMP.format(((Timestamp) object).toLocalDateTime()));
    } else if (object instanceof Instant) {
      ZonedDateTime time = ((Instant) object).atZone(ZoneId.systemDefault());
      String offset = Times.offset(time.getOffset().getTotalSeconds());
      return new Value(Timestamp.from((Instant) object), Times.STAMP.format(time) + offset);
    } else if (object instanceof byte[]) {
      return new Value(object, Hex.encodeHexString((byte[]) object));
    }
    return object == null ? NULL : new Value(object, object.toString());
  }

  /** A copy of a real cell that outlives its row. */
  public static Value of(ResultSet row, int column) throws SQLException {
    return RealCellCopier.copy(row, column);
  }

  /** About how much memory it takes. */
  public long bytes() {
    return 56 + (object instanceof String ? 2L : 3L) * StringUtils.length(getString());
  }

  boolean isNull() {
    return object == null;
  }

  @Nullable Object getObject() {
    return object;
  }

  public @Nullable String getString() {
    if (text == null && object instanceof Number) {
      text =
          object instanceof BigDecimal ? ((BigDecimal) object).toPlainString() : object.toString();
    }
    return text;
  }

  boolean getBoolean() throws SQLException {
    if (object == null || object instanceof Boolean) {
      return Boolean.TRUE.equals(object);
    }
    Boolean named = BooleanUtils.toBooleanObject(String.valueOf(getString()).trim());
    if (named != null) {
      return named;
    } else if (number().signum() != 0 && number().compareTo(BigDecimal.ONE) < 0) {
      throw mismatch("a boolean");
    }
    return number().signum() != 0;
  }

  byte getByte() throws SQLException {
    if (object instanceof String) {
      throw mismatch("a byte");
    }
    return (byte) whole(Byte.MIN_VALUE, Byte.MAX_VALUE);
  }

  short getShort() throws SQLException {
    return (short) whole(Short.MIN_VALUE, Short.MAX_VALUE);
  }

  int getInt() throws SQLException {
    return (int) whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  long getLong() throws SQLException {
    return object instanceof Long ? (Long) object : whole(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private long whole(long least, long most) throws SQLException {
    BigDecimal number = object == null ? BigDecimal.ZERO : number();
    if (quirks == DriverQuirks.H2 && number.scale() > 0 && !(object instanceof String)) {
      number = number.setScale(0, RoundingMode.HALF_UP);
    }
    if (number.compareTo(BigDecimal.valueOf(least).subtract(BigDecimal.ONE)) <= 0
        || number.compareTo(BigDecimal.valueOf(most).add(BigDecimal.ONE)) >= 0) {
      throw mismatch("a number of that size");
    }
    return number.abs().compareTo(BigDecimal.ONE) < 0 ? 0 : number.longValue();
  }

  float getFloat() throws SQLException {
    return (float) getDouble();
  }

  double getDouble() throws SQLException {
    if (object instanceof Double || NOT_FINITE.contains(getString())) {
      return Double.parseDouble(String.valueOf(getString()));
    }
    return object == null ? 0 : number().doubleValue();
  }

  @Nullable BigDecimal getBigDecimal() throws SQLException {
    return object == null ? null : number();
  }

  @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
    RoundingMode mode =
        quirks == DriverQuirks.MARIADB ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP;
    return object == null ? null : number().setScale(scale, mode);
  }

  private BigDecimal number() throws SQLException {
    if (object instanceof Boolean) {
      return (Boolean) object ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (object instanceof byte[]) {
      throw mismatch("a number");
    }
    try {
      return object instanceof BigDecimal
          ? (BigDecimal) object
          : new BigDecimal(String.valueOf(getString()).trim());
    } catch (NumberFormatException e) {
      throw mismatch("a number");
    }
  }

  byte @Nullable [] getBytes() throws SQLException {
    if (object instanceof byte[]) {
      return ((byte[]) object).clone();
    } else if (quirks == DriverQuirks.H2 && object instanceof UUID) {
      UUID uuid = (UUID) object;
      return ByteBuffer.allocate(16)
          .putLong(uuid.getMostSignificantBits())
          .putLong(uuid.getLeastSignificantBits())
          .array();
    } else if ((quirks == DriverQuirks.H2 || quirks == DriverQuirks.CONNECTOR_J)
        && object != null
        && !(object instanceof String)) {
      throw mismatch("bytes");
    }
    return org.apache.commons.codec.binary.StringUtils.getBytesUtf8(getString());
  }

  /** Serves the streams of ASCII and of Unicode, which agree while the text is ASCII. */
  @Nullable InputStream ascii() throws SQLException {
    if (object instanceof byte[]
        || !StandardCharsets.US_ASCII.newEncoder().canEncode(String.valueOf(getString()))) {
      throw mismatch("ASCII");
    }
    return as(InputStream.class);
  }

  java.sql.@Nullable Date getDate() throws SQLException {
    return getDate(null);
  }

  java.sql.@Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
    if (object == null) {
      return null;
    } else if (isClock()) {
      throw mismatch("a date");
    }
    LocalDateTime time =
        quirks == DriverQuirks.MARIADB ? local() : local().toLocalDate().atStartOfDay();
    return new java.sql.Date(in(calendar, time).getTime());
  }

  @Nullable Time getTime() throws SQLException {
    return getTime(null);
  }

  @Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
    return object == null
        ? null
        : new Time(in(calendar, local().toLocalTime().atDate(LocalDate.ofEpochDay(0))).getTime());
  }

  @Nullable Timestamp getTimestamp() throws SQLException {
    return getTimestamp(null);
  }

  @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
    if (object == null) {
      return null;
    }
    return (calendar == null && object instanceof Timestamp) || isZoned()
        ? instant()
        : in(calendar, dated());
  }

  private boolean isZoned() {
    return object instanceof OffsetDateTime || ZONED.matcher(String.valueOf(getString())).matches();
  }

  private OffsetDateTime offsetDateTime() throws SQLException {
    if (object instanceof String) {
      throw mismatch("a time with an offset");
    } else if (quirks != DriverQuirks.USUAL) {
      return instant().toInstant().atZone(ZoneId.systemDefault()).toOffsetDateTime();
    }
    return isZoned()
        ? instant().toInstant().atOffset(ZoneOffset.UTC)
        : dated().atOffset(ZoneOffset.UTC);
  }

  private static Timestamp in(@Nullable Calendar calendar, LocalDateTime time) {
    return calendar == null
        ? Timestamp.valueOf(time)
        : Timestamp.from(time.atZone(calendar.getTimeZone().toZoneId()).toInstant());
  }

  private Timestamp instant() throws SQLException {
    if (object instanceof OffsetDateTime) {
      return Timestamp.from(((OffsetDateTime) object).toInstant());
    }
    return object instanceof Timestamp
        ? (Timestamp) ((Timestamp) object).clone()
        : Timestamp.valueOf(dated());
  }

  private boolean isClock() {
    return CLOCK.matcher(String.valueOf(getString())).matches();
  }

  private LocalDateTime dated() throws SQLException {
    if (isClock() && (object instanceof String || quirks == DriverQuirks.H2)) {
      throw mismatch("a date");
    }
    return local();
  }

  private LocalDateTime local() throws SQLException {
    if (object instanceof OffsetDateTime) {
      return instant().toLocalDateTime();
    } else if (object instanceof Timestamp || object instanceof java.sql.Date) {
      return Times.shown((java.util.Date) object, String.valueOf(getString()));
    }
    String written = String.valueOf(getString()).trim().replace(' ', 'T');
    try {
      if (written.indexOf('T') > 0) {
        return LocalDateTime.parse(written);
      }
      return written.indexOf(':') > 0
          ? LocalTime.parse(written).atDate(LocalDate.ofEpochDay(0))
          : LocalDate.parse(written).atStartOfDay();
    } catch (java.time.DateTimeException e) {
      throw mismatch("a date or time");
    }
  }

  /** The value as getObject with a class gives it. */
  <T> @Nullable T as(Class<T> type) throws SQLException {
    if (object == null || (type.isInstance(object) && type != java.util.Date.class)) {
      return type.cast(object);
    }
    try {
      return type.cast(convert(type, String.valueOf(getString())));
    } catch (IllegalArgumentException | java.net.MalformedURLException e) {
      throw mismatch(type.getName());
    }
  }

  private @Nullable Object convert(Class<?> type, String string)
      throws SQLException, java.net.MalformedURLException {
    switch (type.getName().startsWith("java.") || type == byte[].class
        ? type.getSimpleName()
        : "") {
      case "String":
        return string;
      case "Boolean":
        return getBoolean();
      case "Byte":
        return getByte();
      case "Short":
        return getShort();
      case "Integer":
        return getInt();
      case "Long":
        return getLong();
      case "Float":
        return getFloat();
      case "Double":
        return getDouble();
      case "BigDecimal":
        return number();
      case "BigInteger":
        return number().toBigInteger();
      case "byte[]":
        return getBytes();
      case "Date":
        return type == java.sql.Date.class ? getDate() : new java.util.Date(instant().getTime());
      case "Time":
        return getTime();
      case "Timestamp":
        return getTimestamp();
      case "LocalDate":
        return dated().toLocalDate();
      case "LocalTime":
        return local().toLocalTime();
      case "LocalDateTime":
        return dated();
      case "Instant":
        return instant().toInstant();
      case "OffsetDateTime":
        return offsetDateTime();
      case "ZonedDateTime":
        return instant().toInstant().atZone(ZoneId.systemDefault());
      case "UUID":
        return UUID.fromString(string);
      case "URL":
        return java.net.URI.create(string).toURL();
      case "Reader":
        return new StringReader(string);
      case "InputStream":
        return new ByteArrayInputStream(getBytes());
      case "Clob":
      case "NClob":
        return JdbcValueGuard.guard(new javax.sql.rowset.serial.SerialClob(string.toCharArray()));
      case "Blob":
        return new javax.sql.rowset.serial.SerialBlob(getBytes());
      default:
        throw mismatch(type.getName());
    }
  }

  private static SQLException mismatch(String wanted) {
    return SqlState.BAD_CONVERSION.error("The transformed value cannot be read as " + wanted + ".");
  }
}
