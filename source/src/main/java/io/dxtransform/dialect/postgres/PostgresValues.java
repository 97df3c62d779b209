package io.dxtransform.dialect.postgres;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import io.dxtransform.database.BinaryJson;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Floats;
import io.dxtransform.database.Queries;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Times;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.EditedJson;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's values, as pgjdbc gives them. */
final class PostgresValues extends ValueCodec {
  private static final Pattern FIXED_ZONE =
      Pattern.compile("(?:<[^>]*>|[A-Za-z]*)([+-]?)(0?\\d|1[0-5])(?::([0-5]\\d))?");

  private final Queries session;

  PostgresValues(Connection connection) {
    super(true);
    session = new Queries(connection);
  }

  @Override
  public SQLException explain(SQLException failure) {
    return PinnedText.explain(failure);
  }

  /** SHOW, unlike a query, takes no snapshot. */
  @Override
  public @Nullable CellPrinter printer(FieldType type) throws SQLException {
    if (type.kind() == Kind.DATETIME && PostgresTypes.isZoned(type)) {
      ZoneId zone = zoneOf(session.text("SHOW TimeZone"));
      return zone == null ? null : value -> printIn(zone, Times.stamp(value));
    }
    CellPrinter printer = prints(type) ? super.printer(type) : null;
    if (printer != null && "jsonb".equals(type.sourceName())) {
      CellPrinter asItIs = mapping(type).printer;
      return value -> (value instanceof EditedJson ? asItIs : printer).print(value);
    }
    return printer;
  }

  private boolean prints(FieldType type) throws SQLException {
    if (type.kind() == Kind.BYTES) {
      return session.text("SHOW bytea_output").equals("hex");
    } else if (type.isFloating()) {
      return session.text("SHOW extra_float_digits").matches("[1-3]");
    }
    boolean isEnum = type.jdbcType() == Types.VARCHAR;
    return type.kind() != Kind.OTHER
        || isEnum
        || isPlainArray(type)
        || PostgresTypes.spelling(type).matches("uuid|jsonb?|(.*\\.)?citext");
  }

  /** Null for a zone that Java lacks. In a POSIX zone, such as UTC+8, plus means west. */
  private static @Nullable ZoneId zoneOf(String name) {
    Matcher posix = FIXED_ZONE.matcher(name);
    if (posix.matches()) {
      int east = posix.group(1).equals("-") ? 1 : -1;
      return ZoneOffset.ofHoursMinutes(
          east * Integer.parseInt(posix.group(2)), east * NumberUtils.toInt(posix.group(3)));
    }
    return ZoneId.getAvailableZoneIds().contains(name) ? ZoneId.of(name) : null;
  }

  private static String printIn(ZoneId zone, Timestamp stamp) {
    if (ValueLimits.isInfinite(stamp.getTime())) {
      return printDate(stamp, false, true);
    }
    int offset = zone.getRules().getOffset(stamp.toInstant()).getTotalSeconds();
    int jvmOffset = TimeZone.getDefault().getOffset(stamp.getTime()) / 1000;
    // A Timestamp counts old days by the Julian calendar, and its Instant does not.
    LocalDateTime clock =
        stamp.getTime() >= 0
            ? LocalDateTime.ofInstant(stamp.toInstant(), zone)
            : stamp.toLocalDateTime().plusSeconds((long) offset - jvmOffset);
    return Times.STAMP.format(clock).replace("+", "")
        + Times.offset(offset)
        + (clock.getYear() < 1 ? " BC" : "");
  }

  @Override
  protected UnaryOperator<String> normalizer(FieldType type) {
    return type.kind() == Kind.OTHER && "jsonb".equals(type.sourceName())
        ? text -> BinaryJson.print(text, number -> new BigDecimal(number).toPlainString())
        : super.normalizer(type);
  }

  @Override
  protected CellPrinter textPrinter(FieldType type) {
    CellPrinter plain = super.textPrinter(type);
    if (type.kind() == Kind.BOOL) {
      return value -> Boolean.TRUE.equals(value.asBoolean()) ? "t" : "f";
    } else if (type.kind() == Kind.BYTES) {
      return value -> "\\x" + Hex.encodeHexString(value.asBytes());
    } else if (type.isFloating()) {
      boolean single = type.jdbcType() == Types.REAL;
      return value -> printFloat(plain.print(value), single);
    } else if (type.kind() == Kind.DATE) {
      return value ->
          hasCommonClock(value) ? plain.print(value) : printDate(Times.stamp(value), true, false);
    } else if (type.kind() == Kind.DATETIME) {
      boolean zoned = PostgresTypes.isZoned(type);
      return value ->
          !zoned && hasCommonClock(value)
              ? plain.print(value)
              : printDate(Times.stamp(value), false, zoned);
    }
    return plain;
  }

  /** Whether the value is known to need no era, which takes a calendar to find. */
  private static boolean hasCommonClock(Column value) {
    LocalDateTime clock = ((DateColumn) value).givenClock();
    return clock != null && isCommon(clock);
  }

  private static String printFloat(String text, boolean single) {
    double number = single ? Float.parseFloat(text) : Double.parseDouble(text);
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    String digits = single ? Float.toString((float) number) : Double.toString(number);
    return Floats.print(new BigDecimal(digits), -4, single ? 6 : 15, "e%+03d");
  }

  private static String printDate(Timestamp stamp, boolean dayOnly, boolean zoned) {
    if (ValueLimits.isInfinite(stamp.getTime())) {
      return stamp.getTime() > 0 ? "infinity" : "-infinity";
    }
    String text = Times.STAMP.format(stamp.toLocalDateTime()).replace("+", "");
    if (dayOnly) {
      text = StringUtils.substringBefore(text, " ");
    } else if (zoned) {
      text += Times.offset(stamp);
    }
    if (stamp.getTime() >= 0) {
      return text;
    }
    Calendar calendar = new GregorianCalendar();
    calendar.setTime(stamp);
    return calendar.get(Calendar.ERA) == GregorianCalendar.BC ? text + " BC" : text;
  }
}
