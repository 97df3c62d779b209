package io.dxtransform.database;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.ColumnMapping.CellReader;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.dialect.Times;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.array.ArrayType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link ColumnMapping} for each of one database's types. */
public abstract class ValueCodec {
  private final Map<FieldType, ColumnMapping> mappings = new ConcurrentHashMap<>();
  private final boolean javaTime;

  /** With {@code javaTime}, the real driver gives dates as java.time values, unshifted. */
  protected ValueCodec(boolean javaTime) {
    this.javaTime = javaTime;
  }

  public final ColumnMapping mapping(FieldType type) {
    return mappings.computeIfAbsent(
        type,
        key ->
            new ColumnMapping(
                reader(key), stepInputReader(key), textPrinter(key), normalizer(key)));
  }

  /** The printer for each column of a stage. */
  public final CellPrinter[] printers(List<SubqueryColumn> columns) {
    return columns.stream()
        .map(column -> mapping(column.type()).printer)
        .toArray(CellPrinter[]::new);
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

  /**
   * Prints what getString would give in this session. Null if only the source can print the type.
   */
  public @Nullable CellPrinter printer(FieldType type) throws SQLException {
    ColumnMapping mapping = mapping(type);
    return value -> mapping.normalizer.apply(mapping.printer.print(value));
  }

  protected UnaryOperator<String> normalizer(FieldType type) {
    return text -> text;
  }

  protected CellReader stepInputReader(FieldType type) {
    return reader(type);
  }

  /** Whether the type is an array whose elements have only one text, which a step gives them. */
  protected static boolean isPlainArray(FieldType type) {
    ArrayType array = ArrayType.of(type);
    Kind element = array == null ? Kind.OTHER : array.element().kind();
    return element == Kind.STRING || element == Kind.LONG || element == Kind.BOOL;
  }

  protected CellReader reader(FieldType type) {
    switch (type.kind()) {
      case LONG:
        return type.unsigned()
            ? (row, at) -> new LongColumn(row.getString(at))
            : (row, at) -> {
              long number = row.getLong(at);
              return row.wasNull() ? new LongColumn() : new LongColumn(number);
            };
      case DOUBLE:
        boolean floating = type.isFloating();
        return (row, at) -> decimal(row.getString(at), floating);
      case BOOL:
        return (row, at) -> {
          boolean truth = row.getBoolean(at);
          return row.wasNull() ? new BoolColumn() : new BoolColumn(truth);
        };
      case DATE:
        return this::date;
      case TIME:
        return this::time;
      case DATETIME:
        return javaTime && !ValueLimits.isZoned(type) ? this::localTimestamp : this::timestamp;
      case BYTES:
        return (row, at) -> new BytesColumn(row.getBytes(at));
      default:
        return (row, at) -> new StringColumn(row.getString(at));
    }
  }

  /** The calendar to read times with, where the real driver's own would not be the JVM's. */
  protected @Nullable Calendar calendar() {
    return null;
  }

  private Column date(ResultSet row, int at) throws SQLException {
    LocalDate day = javaTime ? row.getObject(at, LocalDate.class) : null;
    if (day != null && isCommon(day)) {
      return DateColumn.ofClock(day.atStartOfDay(), DateColumn.DateType.DATE);
    }
    Calendar calendar = calendar();
    return new DateColumn(calendar == null ? row.getDate(at) : row.getDate(at, calendar));
  }

  private Column time(ResultSet row, int at) throws SQLException {
    Calendar calendar = calendar();
    return new DateColumn(calendar == null ? row.getTime(at) : row.getTime(at, calendar));
  }

  private Column localTimestamp(ResultSet row, int at) throws SQLException {
    LocalDateTime clock = row.getObject(at, LocalDateTime.class);
    return clock != null && isCommon(clock)
        ? DateColumn.ofClock(clock, DateColumn.DateType.DATETIME)
        : timestamp(row, at);
  }

  private Column timestamp(ResultSet row, int at) throws SQLException {
    Calendar calendar = calendar();
    return new DateColumn(calendar == null ? row.getTimestamp(at) : row.getTimestamp(at, calendar));
  }

  /**
   * Whether the year is from 1 to 9999. JDBC's classes would show any other date as a wrong one.
   */
  public static boolean isCommon(Temporal date) {
    return date.get(ChronoField.YEAR) >= 1 && date.get(ChronoField.YEAR) <= 9999;
  }

  /** Drivers switch to exponents as they please, and a step must see the same text every time. */
  private static Column decimal(@Nullable String text, boolean floating) {
    if (text == null || (text.indexOf('E') < 0 && text.indexOf('e') < 0)) {
      return new DoubleColumn(text);
    }
    // A decimal keeps its scale, as it does in the source's own text.
    BigDecimal number = new BigDecimal(text);
    return new DoubleColumn(floating ? number.stripTrailingZeros() : number);
  }

  protected CellPrinter textPrinter(FieldType type) {
    switch (type.kind()) {
      case DATE:
        return value -> Times.local(value).toLocalDate().toString();
      case TIME:
        return value -> Times.CLOCK.format(Times.local(value));
      case DATETIME:
        return value -> Times.STAMP.format(Times.local(value));
      case BYTES:
        return value -> new String(value.asBytes(), StandardCharsets.UTF_8);
      default:
        return value -> Objects.requireNonNull(value.asString());
    }
  }
}
