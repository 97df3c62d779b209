package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.step.builtin.TypeKeepingStep.ValueFunction;
import io.dxtransform.step.crypto.KeyedHash;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.BadValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.binary.Hex;

/**
 * {@code dx_shift}: moves a number or a date by an amount that another column's raw value picks.
 */
final class Shift implements StepDefinition {
  private static final int MAX_DIGITS = 15;
  private static final int LAST_YEAR = 9999;

  /** JDBC's calendar is Julian before 1582, so its year 1 starts two days before java.time's. */
  private static final long YEAR_1 = Instant.parse("0000-12-30T00:00:00Z").toEpochMilli();

  private static final long YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z").toEpochMilli();

  private final RulesNode place;
  private final ColumnSelector target;
  private final String key;
  private final RulesNode by;

  /** The range counts so many units of its last decimal place, and so does each amount. */
  private final long units;

  private final int scale;

  Shift(RulesNode parameter) {
    place = parameter;
    target = new StepArguments(parameter, "key", "by", "range").target;
    key = parameter.get("key").nonEmptyText();
    by = parameter.get("by");
    BigDecimal range = parameter.get("range").number();
    scale = Math.max(0, range.scale());
    BigDecimal whole = range.movePointRight(scale);
    if (range.signum() <= 0 || whole.precision() > MAX_DIGITS) {
      throw parameter.get("range").error("the range must be above 0, and have at most 15 digits");
    }
    units = whole.longValue();
  }

  @Override
  public Step bind(TableLayout layout) {
    TargetColumn column = new TargetColumn(target.in(layout), layout);
    Kind kind = column.type.kind();
    if (!kind.isNumber() && kind != Kind.DATE && kind != Kind.DATETIME) {
      throw column.wrongType(place, "dx_shift", "a number, a date or a timestamp");
    }
    boolean anyScale = kind == Kind.DOUBLE && ValueLimits.greatest(column.type) == null;
    if (!anyScale && scale > (kind == Kind.DOUBLE ? column.type.scale() : 0)) {
      throw place
          .get("range")
          .error("the range has more decimal places than \"" + column.name + "\" can move by");
    }
    int source = layout.fieldNamed(by.text(), by);
    if (source >= layout.table().fields().size()) {
      throw by.error("a step adds \"" + by.text() + "\", so it has no raw value");
    }
    FieldType sourceType = layout.table().fields().get(source).type();
    return new TypeKeepingStep(
        column,
        StepEffects.rewriting(column.field, true).readingRaw(StepEffects.only(source)),
        () -> function(column, source, ValueLimits.isZoned(sourceType)));
  }

  private ValueFunction function(TargetColumn column, int source, boolean zonedSource) {
    KeyedHash draws = new KeyedHash("dx_shift", key);
    boolean zoned = column.array == null && ValueLimits.isZoned(column.type);
    return (value, row) -> {
      draws.seed(identity(row.raw(source), zonedSource));
      // Never 0, which would show the raw value.
      long drawn = draws.draw(2 * units) - units;
      long amount = drawn < 0 ? drawn : drawn + 1;
      if (value instanceof DateColumn) {
        return moved((DateColumn) value, amount, zoned);
      } else if (value instanceof DoubleColumn && !((DoubleColumn) value).isFinite()) {
        return value;
      }
      if (value instanceof LongColumn) {
        BigInteger whole = Objects.requireNonNull(value.asBigInteger());
        return column.coercer.apply(new LongColumn(whole.add(BigInteger.valueOf(amount))));
      }
      BigDecimal number = Objects.requireNonNull(value.asBigDecimal());
      return column.coercer.apply(new DoubleColumn(number.add(BigDecimal.valueOf(amount, scale))));
    };
  }

  /** A text that equal values share, whatever their types, the rules' formats and the zone. */
  private static String identity(Column value, boolean zoned) {
    Object raw = value.getRawData();
    if (raw == null) {
      return "";
    } else if (raw instanceof byte[]) {
      return Hex.encodeHexString((byte[]) raw);
    } else if (value instanceof DoubleColumn && ((DoubleColumn) value).isFinite()) {
      return Objects.requireNonNull(value.asBigDecimal()).stripTrailingZeros().toPlainString();
    } else if (value instanceof DateColumn && !ValueLimits.isInfinite((Long) raw)) {
      Timestamp stamp = Objects.requireNonNull(((DateColumn) value).asTimestamp());
      return zoned ? stamp.toInstant().toString() : stamp.toLocalDateTime().toString();
    }
    return value instanceof DateColumn ? raw.toString() : String.valueOf(value.asString());
  }

  /** An instant moves by days of 24 hours, so that no zone's summer time has a say. */
  private static Column moved(DateColumn date, long days, boolean zoned) {
    long millis = Objects.requireNonNull(date.asLong());
    if (ValueLimits.isInfinite(millis)) {
      return date;
    }
    if (zoned) {
      Timestamp result = new Timestamp(Math.addExact(millis, TimeUnit.DAYS.toMillis(days)));
      requireCommonYear(result.getTime() >= YEAR_1 && result.getTime() < YEAR_10000);
      result.setNanos(Objects.requireNonNull(date.asTimestamp()).getNanos());
      return new DateColumn(result);
    }
    LocalDateTime given = date.givenClock();
    LocalDateTime clock =
        given == null ? Objects.requireNonNull(date.asTimestamp()).toLocalDateTime() : given;
    // A year BC reads as a positive one, which shows when it is converted back.
    requireCommonYear(
        millis > YEAR_1 + TimeUnit.DAYS.toMillis(1)
            || Timestamp.valueOf(clock).getTime() - millis < TimeUnit.DAYS.toMillis(1));
    LocalDateTime result = clock.plusDays(days);
    requireCommonYear(result.getYear() >= 1 && result.getYear() <= LAST_YEAR);
    return DateColumn.ofClock(result, date.getSubType());
  }

  private static void requireCommonYear(boolean isCommon) {
    if (!isCommon) {
      throw new BadValue("the shifted date's year is not from 1 to 9999");
    }
  }
}
