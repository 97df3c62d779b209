package io.dxtransform.result;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Database;
import io.dxtransform.database.ValueCodec.Printer;
import io.dxtransform.dialect.Times;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.array.ArrayType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns what steps write to one column into the cells that the real driver would give for it. */
public final class CellConverter {
  private static final Map<String, Class<?>> PLAIN_CLASSES =
      Stream.of(
              String.class,
              Boolean.class,
              Byte.class,
              Short.class,
              Integer.class,
              Long.class,
              Float.class,
              Double.class,
              BigDecimal.class,
              BigInteger.class,
              byte[].class,
              UUID.class,
              java.sql.Date.class,
              Time.class,
              Timestamp.class,
              LocalDate.class,
              LocalTime.class,
              LocalDateTime.class,
              OffsetDateTime.class)
          .collect(Collectors.toMap(Class::getName, type -> type));

  private final FieldType type;
  private final Database database;
  private final Printer printer;
  private final DriverQuirks habit;
  private final @Nullable ArrayType array;

  /** What getObject gives; null for a class of the real driver's own, which we give as text. */
  private final @Nullable Class<?> javaClass;

  /** For the column at a position of the described result. */
  public CellConverter(
      FieldType type, Database database, Printer printer, Description description, int position)
      throws SQLException {
    this.type = type;
    this.database = database;
    this.array = ArrayType.of(type);
    this.printer = printer;
    this.habit = DriverQuirks.of(description.real());
    this.javaClass = PLAIN_CLASSES.get(description.getColumnClassName(position));
  }

  public Value value(Column column) throws SQLException {
    if (column.getRawData() == null) {
      return Value.NULL;
    }
    String text = printer.print(column);
    Object object = object(column, text);
    boolean yearAsDate =
        habit == DriverQuirks.CONNECTOR_J
            && type.kind() == Kind.LONG
            && object instanceof java.sql.Date;
    return new Value(object, yearAsDate ? String.valueOf(object) : text, habit);
  }

  private @Nullable Object object(Column column, String text) throws SQLException {
    Kind kind = type.kind();
    if (array != null) {
      return new WrittenArray(array.read(column), array.element(), database, habit);
    } else if (kind == Kind.BYTES || javaClass == byte[].class) {
      return column.asBytes();
    } else if (kind == Kind.LONG && javaClass == java.sql.Date.class) {
      // MySQL's YEAR.
      return java.sql.Date.valueOf(StringUtils.leftPad(text, 4, '0') + "-01-01");
    } else if (kind == Kind.DOUBLE && !Character.isDigit(text.charAt(text.length() - 1))) {
      return Double.valueOf(text);
    }
    Object plain =
        kind.isTemporal() ? Times.stamp(column) : kind == Kind.BOOL ? column.asBoolean() : text;
    return javaClass == null ? plain : new Value(plain, text).as(javaClass);
  }
}
