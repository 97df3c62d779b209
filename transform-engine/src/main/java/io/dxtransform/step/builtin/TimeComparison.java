package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.Formats;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Compares a date or time with an ISO text, exactly, or with epoch milliseconds, to the millisecond
 * as DataX does.
 */
final class TimeComparison implements Comparison {
  private static final Pattern MILLIS = Pattern.compile("-?\\d{1,15}");
  private static final Pattern OFFSET = Pattern.compile(".*T.*(Z|[+-]\\d\\d:\\d\\d)");

  private final FieldType type;
  private final FilterOperator operator;
  private final Timestamp first;
  private final boolean exact;

  TimeComparison(Field field, FilterOperator operator, RulesNode place, Formats formats) {
    this.operator = operator;
    type = field.type();
    // As milliseconds, 20240131 would be a time on the first morning of 1970, which nobody means.
    String text =
        place.text().trim().replaceFirst("^((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)$", "$1-$2-$3");
    exact = !MILLIS.matcher(text).matches();
    try {
      first = exact ? parse(text.replace(' ', 'T'), formats) : new Timestamp(Long.parseLong(text));
    } catch (DateTimeException e) {
      String example = type.kind() == Kind.TIME ? "12:30:00" : "2024-01-31, 2024-01-31 12:30:00";
      throw place.error(
          String.format(
              "\"%s\" cannot be compared with \"%s\"; write %s or epoch milliseconds",
              text, field.name(), example));
    }
  }

  private Timestamp parse(String iso, Formats formats) {
    if (type.kind() == Kind.TIME) {
      return Timestamp.valueOf(LocalTime.parse(iso).atDate(LocalDate.ofEpochDay(0)));
    }
    if (OFFSET.matcher(iso).matches()) {
      return Timestamp.from(OffsetDateTime.parse(iso).toInstant());
    }
    LocalDateTime clock = LocalDateTime.parse(iso.contains("T") ? iso : iso + "T00:00");
    return ValueLimits.isZoned(type)
        ? Timestamp.from(clock.atZone(formats.zone().toZoneId()).toInstant())
        : Timestamp.valueOf(clock);
  }

  @Override
  public boolean holds(Column value) {
    int order = Long.compare(Objects.requireNonNull(value.asLong()), first.getTime());
    if (order == 0 && exact) {
      order = Objects.requireNonNull(((DateColumn) value).asTimestamp()).compareTo(first);
    }
    return operator.holds(order);
  }

  @Override
  public String sql(SqlRow row, int field) throws NoSqlForm {
    LocalDateTime clock = first.toLocalDateTime();
    requirePlain(clock);
    SqlWords words = row.words();
    String value = row.read(field);
    if (exact || type.kind() == Kind.DATE) {
      return words.compareTime(value, type, operator.sql, clock);
    }
    LocalDateTime past = clock.plus(1, ChronoUnit.MILLIS);
    if (!operator.isEquality()) {
      boolean upwards = operator.holds(1);
      boolean fromFirst = operator.holds(0) == upwards;
      return words.compareTime(value, type, upwards ? ">=" : "<", fromFirst ? clock : past);
    }
    String within =
        String.format(
            "(%s AND %s)",
            words.compareTime(value, type, ">=", clock), words.compareTime(value, type, "<", past));
    return operator == FilterOperator.EQUAL ? within : "(NOT " + within + ")";
  }

  /** Wall-clock order is the order of instants, except where the clock or the calendar jumps. */
  private void requirePlain(LocalDateTime clock) throws NoSqlForm {
    if (type.kind() == Kind.TIME || ValueLimits.isZoned(type)) {
      throw new NoSqlForm("the source compares this type in another way");
    }
    Instant instant = first.toInstant();
    ZoneOffsetTransition jump =
        ZoneId.systemDefault().getRules().nextTransition(instant.minus(2, ChronoUnit.DAYS));
    if ((jump != null && jump.getInstant().isBefore(instant.plus(2, ChronoUnit.DAYS)))
        || clock.getYear() <= 1900
        || clock.getYear() > 9999
        || !Timestamp.valueOf(clock).equals(first)
        || !clock.truncatedTo(ChronoUnit.MICROS).equals(clock)) {
      throw new NoSqlForm("the source's clock may differ from the JVM's at that time");
    }
  }
}
