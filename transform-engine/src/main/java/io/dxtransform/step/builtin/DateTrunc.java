package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.DateColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.StatelessStep;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.Formats;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Objects;
import java.util.TimeZone;

/** {@code dx_date_trunc}: cuts a date or timestamp to the start of a unit. */
final class DateTrunc implements StepDefinition {
  /** A calendar's fields from the month down, in step with the units from the year down. */
  private static final int[] FIELDS = {
    Calendar.MONTH,
    Calendar.DAY_OF_MONTH,
    Calendar.HOUR_OF_DAY,
    Calendar.MINUTE,
    Calendar.SECOND,
    Calendar.MILLISECOND
  };

  private static final String[] UNITS = {"year", "month", "day", "hour", "minute"};

  /** Between these, a Timestamp's clock time is that of the common era. */
  private static final long YEAR_2 = Instant.parse("0002-01-01T00:00:00Z").toEpochMilli();

  private static final long YEAR_10000 = Instant.parse("+10000-01-02T00:00:00Z").toEpochMilli();

  private final ColumnSelector target;
  private final RulesNode place;
  private final String unit;

  DateTrunc(StepArguments arguments) {
    target = arguments.target;
    place = arguments.paras("unit").get(0);
    unit = place.choice(UNITS);
  }

  @Override
  public Step bind(TableLayout layout) {
    int field = target.in(layout);
    Field input = layout.field(field);
    FieldType type = input.type();
    if (type.kind() != Kind.DATE && type.kind() != Kind.DATETIME) {
      throw place.error(
          "dx_date_trunc needs a date or timestamp, and \"" + input.name() + "\" is neither");
    }
    boolean zoned = ValueLimits.isZoned(type);
    Formats formats = layout.formats();
    int firstCleared = Arrays.asList(UNITS).indexOf(unit);
    ChronoUnit step = ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S");
    return new StatelessStep(StepEffects.rewriting(field, false)) {
      @Override
      public boolean apply(Row row) {
        DateColumn value = (DateColumn) row.get(field);
        Long millis = value.asLong();
        if (millis == null || ValueLimits.isInfinite(millis)) {
          return true;
        } else if (!zoned && millis >= YEAR_2 && millis < YEAR_10000) {
          LocalDateTime clock = Objects.requireNonNull(value.asTimestamp()).toLocalDateTime();
          row.set(field, DateColumn.ofClock(cut(clock, step), value.getSubType()));
        } else {
          TimeZone zone = zoned ? formats.zone() : TimeZone.getDefault();
          DateColumn result = new DateColumn(cut(millis, zone, firstCleared));
          result.setSubType(value.getSubType());
          row.set(field, result);
        }
        return true;
      }

      @Override
      public void sql(SqlRow row) throws NoSqlForm {
        if (zoned) {
          throw new NoSqlForm("the source would cut in its own time zone");
        }
        row.set(field, row.words().truncate(row.read(field), type, step), type);
      }
    };
  }

  private static LocalDateTime cut(LocalDateTime clock, ChronoUnit unit) {
    if (unit == ChronoUnit.YEARS || unit == ChronoUnit.MONTHS) {
      LocalDate day = clock.toLocalDate();
      return (unit == ChronoUnit.YEARS ? day.withDayOfYear(1) : day.withDayOfMonth(1))
          .atStartOfDay();
    }
    return clock.truncatedTo(unit);
  }

  /** JDBC's dates follow this calendar, which is Julian before 1582, and not java.time's. */
  private static long cut(long millis, TimeZone zone, int firstCleared) {
    Calendar calendar = new GregorianCalendar(zone);
    calendar.setTimeInMillis(millis);
    if (FIELDS[firstCleared] >= Calendar.MINUTE) {
      // Setting fields would move a time within the hour that the clock shows twice.
      long minutes = FIELDS[firstCleared] == Calendar.MINUTE ? calendar.get(Calendar.MINUTE) : 0;
      long seconds = minutes * 60 + calendar.get(Calendar.SECOND);
      return millis - seconds * 1000 - calendar.get(Calendar.MILLISECOND);
    }
    for (int i = firstCleared; i < FIELDS.length; i++) {
      calendar.set(FIELDS[i], calendar.getMinimum(FIELDS[i]));
    }
    return calendar.getTimeInMillis();
  }
}
