package io.dxtransform.database;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.dialect.Times;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.ClockStamp;
import io.dxtransform.value.array.ArrayType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads one database's cells as Columns, and prints Columns as that database would. */
public abstract class ValueCodec {
  /** Gives a written value that is not NULL the text that getString would give on the copy. */
  public interface Printer {
    String print(Column value);
  }

  private final boolean javaTime;

  /** With {@code javaTime}, the real driver gives dates as java.time values, unshifted. */
  protected ValueCodec(boolean javaTime) {
    this.javaTime = javaTime;
  }

  /** Reads a cell that was fetched in the form that {@link Dialect#stepInput} gives. */
  public Column readStepInput(ResultSet row, int position, FieldType type) throws SQLException {
    return read(row, position, type);
  }

  /** Refuses a session whose results no step can read. */
  public void requireReadable() throws SQLException {}

  /** Makes a refusal of the failure of a {@link StepInput#precondition}. */
  public SQLException explain(SQLException failure) {
    return failure;
  }

  /** Turns a value as the steps see it into the session's. Null where the two are the same. */
  public @Nullable UnaryOperator<Column> toSession(FieldType type) throws SQLException {
    return null;
  }

  /** A printer for the session as it is now. Null if only the source can print the type. */
  public @Nullable Printer printer(FieldType type) throws SQLException {
    return value -> stored(print(value, type), type);
  }

  /** Written text as a column of the type would give it back. */
  public String stored(String text, FieldType type) {
    return text;
  }

  /** Whether the type is an array whose elements have only one text, which a step gives them. */
  protected static boolean isPlainArray(FieldType type) {
    ArrayType array = ArrayType.of(type);
    Kind element = array == null ? Kind.OTHER : array.element().kind();
    return element == Kind.STRING || element == Kind.LONG || element == Kind.BOOL;
  }

  /** A cell as a step sees it. An unchecked exception means that no Column can hold it. */
  public Column read(ResultSet row, int position, FieldType type) throws SQLException {
    switch (type.kind()) {
      case LONG:
        if (type.unsigned()) {
          return new LongColumn(row.getString(position));
        }
        long number = row.getLong(position);
        return row.wasNull() ? new LongColumn() : new LongColumn(number);
      case DOUBLE:
        return decimal(row.getString(position), type);
      case BOOL:
        boolean truth = row.getBoolean(position);
        return row.wasNull() ? new BoolColumn() : new BoolColumn(truth);
      case DATE:
        LocalDate day = javaTime ? row.getObject(position, LocalDate.class) : null;
        return day != null && isCommon(day)
            ? DateColumn.ofClock(day.atStartOfDay(), DateColumn.DateType.DATE)
            : new DateColumn(date(row, position));
      case TIME:
        Calendar calendar = calendar();
        return new DateColumn(
            calendar == null ? row.getTime(position) : row.getTime(position, calendar));
      case DATETIME:
        LocalDateTime clock =
            javaTime && !ValueLimits.isZoned(type)
                ? row.getObject(position, LocalDateTime.class)
                : null;
        return new DateColumn(
            clock != null && isCommon(clock.toLocalDate())
                ? ClockStamp.of(clock)
                : timestamp(row, position));
      case BYTES:
        return new BytesColumn(row.getBytes(position));
      default:
        return new StringColumn(row.getString(position));
    }
  }

  /** The calendar to read times with, where the real driver's own would not be the JVM's. */
  protected @Nullable Calendar calendar() {
    return null;
  }

  private java.sql.@Nullable Date date(ResultSet row, int position) throws SQLException {
    Calendar calendar = calendar();
    return calendar == null ? row.getDate(position) : row.getDate(position, calendar);
  }

  private @Nullable Timestamp timestamp(ResultSet row, int position) throws SQLException {
    Calendar calendar = calendar();
    return calendar == null ? row.getTimestamp(position) : row.getTimestamp(position, calendar);
  }

  private static boolean isCommon(LocalDate day) {
    return day.getYear() >= 1 && day.getYear() <= 9999;
  }

  /** Drivers switch to exponents as they please, and a step must see the same text every time. */
  private static Column decimal(@Nullable String text, FieldType type) {
    if (text == null || (text.indexOf('E') < 0 && text.indexOf('e') < 0)) {
      return new DoubleColumn(text);
    }
    // A decimal keeps its scale, as it does in the source's own text.
    BigDecimal number = new BigDecimal(text);
    return new DoubleColumn(type.isFloating() ? number.stripTrailingZeros() : number);
  }

  /** A value that is not NULL, as text that this database reads as a value of the type. */
  public String print(Column value, FieldType type) {
    switch (type.kind()) {
      case DATE:
        return Times.local(value).toLocalDate().toString();
      case TIME:
        return Times.CLOCK.format(Times.local(value));
      case DATETIME:
        return Times.STAMP.format(Times.local(value));
      case BYTES:
        return new String(value.asBytes(), StandardCharsets.UTF_8);
      default:
        return Objects.requireNonNull(value.asString());
    }
  }
}
