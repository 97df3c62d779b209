package io.dxtransform.calcite.function;

import static io.dxtransform.calcite.value.Domain.BIGINT;
import static io.dxtransform.calcite.value.Domain.DATE;
import static io.dxtransform.calcite.value.Domain.DECIMAL;
import static io.dxtransform.calcite.value.Domain.DOUBLE;
import static io.dxtransform.calcite.value.Domain.INTEGER;
import static io.dxtransform.calcite.value.Domain.INTERVAL;
import static io.dxtransform.calcite.value.Domain.TEXT;
import static io.dxtransform.calcite.value.Domain.TIME;
import static io.dxtransform.calcite.value.Domain.TIMESTAMP;
import static io.dxtransform.calcite.value.Domain.TIMESTAMPTZ;

import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.IntervalValue;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.error.SqlState;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalField;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions on dates, times and intervals. An instant is seen in the JVM's zone. */
final class TemporalFunctions {
  private static final Pattern FORMAT_PART =
      Pattern.compile("YYYY|HH24|MM|DD(?!D)|MI|SS(?!S)|MS|US|Q|[-/:., ]");

  private TemporalFunctions() {}

  static void register(Functions all) {
    all.add("+", DATE, a -> checked(((LocalDate) a[0]).plusDays((Long) a[1])), DATE, BIGINT);
    all.add("+", DATE, a -> checked(((LocalDate) a[1]).plusDays((Long) a[0])), BIGINT, DATE);
    all.add("-", DATE, a -> checked(((LocalDate) a[0]).minusDays((Long) a[1])), DATE, BIGINT);
    all.add(
        "-", INTEGER, a -> ChronoUnit.DAYS.between((Temporal) a[1], (Temporal) a[0]), DATE, DATE);
    for (Domain stamp : Arrays.asList(TIMESTAMP, TIMESTAMPTZ)) {
      ScalarFunction.Formula between =
          a -> IntervalValue.of(Duration.between((Temporal) a[1], (Temporal) a[0]));
      all.add("-", INTERVAL, between, stamp, stamp);
      all.add("+", stamp, a -> add(a[0], (IntervalValue) a[1]), stamp, INTERVAL);
      all.add("+", stamp, a -> add(a[1], (IntervalValue) a[0]), INTERVAL, stamp);
      all.add("-", stamp, a -> add(a[0], ((IntervalValue) a[1]).times(-1)), stamp, INTERVAL);
      all.add("DATE_TRUNC", stamp, a -> truncate(unit(a[0]), a[1]), TEXT, stamp);
      all.add("TO_CHAR", TEXT, a -> format(Casts.local(a[0]), (String) a[1]), stamp, TEXT);
      all.add("DATE", DATE, a -> Casts.cast(a[0], DATE), stamp);
      for (String unit : "YEAR QUARTER MONTH DAY HOUR MINUTE".split(" ")) {
        all.add(unit, INTEGER, a -> extract(unit, a[0]).longValue(), stamp);
      }
    }
    for (Domain domain : Arrays.asList(TIMESTAMP, TIMESTAMPTZ, TIME, INTERVAL)) {
      all.add("EXTRACT", DECIMAL, a -> extract(unit(a[0]), a[1]), TEXT, domain);
      all.add("DATE_PART", DOUBLE, a -> extract(unit(a[0]), a[1]).doubleValue(), TEXT, domain);
    }
    all.add(
        "+", INTERVAL, a -> ((IntervalValue) a[0]).plus((IntervalValue) a[1]), INTERVAL, INTERVAL);
    all.add(
        "-",
        INTERVAL,
        a -> ((IntervalValue) a[0]).plus(((IntervalValue) a[1]).times(-1)),
        INTERVAL,
        INTERVAL);
    all.add("-", INTERVAL, a -> ((IntervalValue) a[0]).times(-1), INTERVAL);
    all.add("*", INTERVAL, a -> ((IntervalValue) a[0]).times((Long) a[1]), INTERVAL, BIGINT);
    all.add("*", INTERVAL, a -> ((IntervalValue) a[1]).times((Long) a[0]), BIGINT, INTERVAL);
  }

  private static String unit(Object name) {
    return ((String) name).toUpperCase(Locale.ROOT);
  }

  private static <T extends Temporal> T checked(T date) {
    if (!ValueCodec.isCommon(date)) {
      throw new ArithmeticException();
    }
    return date;
  }

  private static Object add(Object stamp, IntervalValue span) {
    LocalDateTime moved = Casts.local(stamp).plusMonths(span.months()).plusDays(span.days());
    LocalDateTime sum = checked(moved.plus(span.time()));
    if (stamp instanceof LocalDateTime) {
      return sum;
    }
    boolean sameDay = span.months() == 0 && span.days() == 0;
    return (sameDay ? (Instant) stamp : Casts.zoned(moved)).plus(span.time());
  }

  private static Object truncate(String unit, Object stamp) throws SQLException {
    if (unit.matches("HOUR|MINUTE|SECOND")) {
      ChronoUnit step = ChronoUnit.valueOf(unit + "S");
      return stamp instanceof Instant
          ? ((Instant) stamp).atZone(ZoneId.systemDefault()).truncatedTo(step).toInstant()
          : ((LocalDateTime) stamp).truncatedTo(step);
    }
    LocalDateTime start = firstDay(unit, Casts.local(stamp).toLocalDate()).atStartOfDay();
    return stamp instanceof Instant ? Casts.zoned(start) : start;
  }

  private static LocalDate firstDay(String unit, LocalDate date) throws SQLException {
    switch (unit) {
      case "YEAR":
        return date.withDayOfYear(1);
      case "QUARTER":
        return date.with(IsoFields.DAY_OF_QUARTER, 1);
      case "MONTH":
        return date.withDayOfMonth(1);
      case "WEEK":
        return date.with(DayOfWeek.MONDAY);
      case "DAY":
        return date;
      default:
        throw SqlState.refusalByCalcite("to cut a date to the unit " + unit);
    }
  }

  private static BigDecimal extract(String unit, Object value) throws SQLException {
    if (value instanceof IntervalValue) {
      return extract(unit, (IntervalValue) value);
    } else if (unit.equals("EPOCH") && !(value instanceof LocalTime)) {
      Instant instant =
          value instanceof Instant ? (Instant) value : Casts.local(value).toInstant(ZoneOffset.UTC);
      return seconds(Duration.between(Instant.EPOCH, instant));
    }
    Temporal time = value instanceof LocalTime ? (LocalTime) value : Casts.local(value);
    if (unit.equals("SECOND")) {
      return seconds(Duration.ofNanos(time.getLong(ChronoField.NANO_OF_DAY)))
          .remainder(BigDecimal.valueOf(60));
    }
    long number = time.getLong(field(unit));
    return BigDecimal.valueOf(unit.equals("DOW") ? number % 7 : number);
  }

  private static TemporalField field(String unit) throws SQLException {
    switch (unit) {
      case "YEAR":
        return ChronoField.YEAR;
      case "ISOYEAR":
        return IsoFields.WEEK_BASED_YEAR;
      case "QUARTER":
        return IsoFields.QUARTER_OF_YEAR;
      case "MONTH":
        return ChronoField.MONTH_OF_YEAR;
      case "WEEK":
        return IsoFields.WEEK_OF_WEEK_BASED_YEAR;
      case "DAY":
        return ChronoField.DAY_OF_MONTH;
      case "DOY":
        return ChronoField.DAY_OF_YEAR;
      case "DOW":
      case "ISODOW":
        return ChronoField.DAY_OF_WEEK;
      case "HOUR":
        return ChronoField.HOUR_OF_DAY;
      case "MINUTE":
        return ChronoField.MINUTE_OF_HOUR;
      default:
        throw SqlState.refusalByCalcite("to extract the unit " + unit);
    }
  }

  private static BigDecimal extract(String unit, IntervalValue span) throws SQLException {
    if (unit.equals("DAY")) {
      return BigDecimal.valueOf(span.days());
    } else if (unit.equals("EPOCH") && span.months() == 0) {
      return seconds(span.time().plusDays(span.days()));
    }
    throw SqlState.refusalByCalcite("to extract the unit " + unit + " from this interval");
  }

  private static BigDecimal seconds(Duration length) {
    int nanos = length.getNano();
    BigDecimal fraction =
        nanos % 1000 == 0 ? BigDecimal.valueOf(nanos / 1000, 6) : BigDecimal.valueOf(nanos, 9);
    return BigDecimal.valueOf(length.getSeconds()).add(fraction);
  }

  private static @Nullable String format(LocalDateTime time, String format) throws SQLException {
    String upper = format.toUpperCase(Locale.ROOT);
    if (!FORMAT_PART.matcher(upper).replaceAll("").isEmpty() || upper.matches(".*[A-Z4]{15}.*")) {
      throw SqlState.refusalByCalcite("the TO_CHAR format " + format);
    }
    StringBuilder text = new StringBuilder();
    for (Matcher part = FORMAT_PART.matcher(upper); part.find(); ) {
      text.append(DateTimeFormatter.ofPattern(letters(part.group()), Locale.ROOT).format(time));
    }
    return format.isEmpty() ? null : text.toString();
  }

  private static String letters(String part) {
    switch (part) {
      case "HH24":
        return "HH";
      case "MI":
        return "mm";
      case "MS":
        return "SSS";
      case "US":
        return "SSSSSS";
      case "MM":
      case "Q":
        return part;
      default:
        return part.toLowerCase(Locale.ROOT);
    }
  }
}
