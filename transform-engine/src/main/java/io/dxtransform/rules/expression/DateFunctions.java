package io.dxtransform.rules.expression;

import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.value.BadValue;
import io.dxtransform.value.Formats;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.time.FastDateFormat;
import org.jspecify.annotations.Nullable;

/**
 * The {@code util.*} functions. Where one takes a date, it also takes text in one of the date
 * formats, or epoch milliseconds. Each gives nil for nil.
 */
public final class DateFunctions {
  private static final List<String> UNITS =
      Arrays.asList("year", "month", "week", "day", "hour", "minute", "second");

  private DateFunctions() {}

  public static Date now() {
    return new Timestamp(System.currentTimeMillis());
  }

  public static @Nullable Date parseDate(@Nullable Object value) {
    if (value == null || value instanceof Date) {
      return (Date) value;
    }
    return stamp(JavaValues.toColumn(value).asDate());
  }

  public static @Nullable Date parseDate(@Nullable Object value, String pattern) {
    return stamp(new StringColumn(JavaValues.toColumn(value).asString()).asDate(pattern));
  }

  public static @Nullable String formatDate(@Nullable Object value, String pattern) {
    Date date = parseDate(value);
    return date == null
        ? null
        : FastDateFormat.getInstance(pattern, zoneOf(date), Locale.US).format(date);
  }

  public static @Nullable Date dateAdd(@Nullable Object value, Object amount, String unit) {
    Date date = parseDate(value);
    Long count = JavaValues.toColumn(amount).asLong();
    if (date == null || count == null) {
      return null;
    }
    ZonedDateTime sum = clock(date).plus(count, unit(unit));
    return date instanceof java.sql.Date && unit(unit).isDateBased()
        ? java.sql.Date.valueOf(sum.toLocalDate())
        : Timestamp.from(sum.toInstant());
  }

  /** The whole units from the first date to the second. */
  public static @Nullable Long dateDiff(@Nullable Object from, @Nullable Object to, String unit) {
    Date start = parseDate(from);
    Date end = parseDate(to);
    if (start == null || end == null) {
      return null;
    }
    return unit(unit).isDateBased()
        ? unit(unit).between(clock(start).toLocalDateTime(), clock(end).toLocalDateTime())
        : unit(unit).between(clock(start), clock(end));
  }

  /** A Timestamp, since a plain Date misjudges its order against one. */
  private static @Nullable Date stamp(@Nullable Date date) {
    return date == null ? null : new Timestamp(date.getTime());
  }

  private static TimeZone zoneOf(Date date) {
    boolean instant = !(date instanceof java.sql.Date || date instanceof Time);
    return instant ? Formats.current().zone() : TimeZone.getDefault();
  }

  private static ZonedDateTime clock(Date date) {
    ZoneId zone = zoneOf(date).toZoneId();
    if (date instanceof java.sql.Date) {
      return ((java.sql.Date) date).toLocalDate().atStartOfDay(zone);
    }
    return (date instanceof Time ? Instant.ofEpochMilli(date.getTime()) : date.toInstant())
        .atZone(zone);
  }

  private static ChronoUnit unit(String name) {
    String singular = StringUtils.stripEnd(name.toLowerCase(Locale.ROOT), "s");
    if (!UNITS.contains(singular)) {
      throw new BadValue("the unit is not one of " + UNITS);
    }
    return ChronoUnit.valueOf(singular.toUpperCase(Locale.ROOT) + "S");
  }
}
