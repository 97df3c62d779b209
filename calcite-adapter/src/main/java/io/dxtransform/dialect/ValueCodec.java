package io.dxtransform.dialect;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.format.ClockStamp;
import io.dxtransform.step.Limits;
import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one database's cells as Columns, and prints Columns as that database would. */
public abstract class ValueCodec {
  private final boolean javaTime;

  /** With {@code javaTime}, the real driver gives dates as java.time values, unshifted. */
  protected ValueCodec(boolean javaTime) {
    this.javaTime = javaTime;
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
            : new DateColumn(row.getDate(position));
      case TIME:
        return new DateColumn(row.getTime(position));
      case DATETIME:
        LocalDateTime clock =
            javaTime && !Limits.isZoned(type) ? row.getObject(position, LocalDateTime.class) : null;
        return new DateColumn(
            clock != null && isCommon(clock.toLocalDate())
                ? ClockStamp.of(clock)
                : row.getTimestamp(position));
      case BYTES:
        return new BytesColumn(row.getBytes(position));
      default:
        return new StringColumn(row.getString(position));
    }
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

  /** A value that is not NULL, as this database would print it from a column of the type. */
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
