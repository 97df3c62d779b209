package io.dxtransform.result;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Database;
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
import java.util.Objects;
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

  /** Makes what getObject gives, from a value that is not NULL and its text. */
  private interface ObjectMaker {
    @Nullable Object make(Column value, String text) throws SQLException;
  }

  /** The commonest converter, for which the real driver need not be asked anything. */
  private static final CellConverter TEXT =
      new CellConverter(
          value -> Objects.requireNonNull(value.asString()),
          (value, text) -> text,
          DriverQuirks.USUAL);

  private final CellPrinter printer;
  private final ObjectMaker objects;
  private final DriverQuirks quirks;

  private CellConverter(CellPrinter printer, ObjectMaker objects, DriverQuirks quirks) {
    this.printer = printer;
    this.objects = objects;
    this.quirks = quirks;
  }

  /** Chooses the conversion for the column at a position of the described result. */
  public static CellConverter of(
      FieldType type, Database database, CellPrinter printer, Description description, int position)
      throws SQLException {
    Kind kind = type.kind();
    if (kind == Kind.STRING) {
      return TEXT;
    }
    DriverQuirks quirks = DriverQuirks.of(description.real());
    // Null for a class of the real driver's own, which we give as text.
    Class<?> javaClass = PLAIN_CLASSES.get(description.getColumnClassName(position));
    ArrayType array = ArrayType.of(type);
    ObjectMaker objects;
    if (array != null) {
      objects =
          (value, text) -> new WrittenArray(array.read(value), array.element(), database, quirks);
    } else if (kind == Kind.BYTES || javaClass == byte[].class) {
      objects = (value, text) -> value.asBytes();
    } else if (kind == Kind.LONG && javaClass == java.sql.Date.class) {
      // MySQL's YEAR. Connector/J shows it as a date in getString too.
      CellPrinter date = value -> StringUtils.leftPad(printer.print(value), 4, '0') + "-01-01";
      objects = (value, text) -> java.sql.Date.valueOf(date.print(value));
      if (quirks == DriverQuirks.CONNECTOR_J) {
        return new CellConverter(
            value -> java.sql.Date.valueOf(date.print(value)).toString(), objects, quirks);
      }
    } else {
      objects = scalar(kind, javaClass);
    }
    return new CellConverter(printer, objects, quirks);
  }

  private static ObjectMaker scalar(Kind kind, @Nullable Class<?> javaClass) {
    ObjectMaker plain =
        kind.isTemporal()
            ? (value, text) -> Times.stamp(value)
            : kind == Kind.BOOL ? (value, text) -> value.asBoolean() : (value, text) -> text;
    ObjectMaker typed =
        javaClass == null
            ? plain
            : (value, text) -> new Value(plain.make(value, text), text).as(javaClass);
    if (javaClass == java.sql.Date.class && kind == Kind.DATE) {
      // The general conversion parses the text, which takes longer than any step.
      return (value, text) -> {
        LocalDateTime clock = ((DateColumn) value).givenClock();
        return clock != null && clock.toLocalTime().equals(LocalTime.MIDNIGHT)
            ? new java.sql.Date(Objects.requireNonNull(value.asLong()))
            : typed.make(value, text);
      };
    }
    // No decimal class holds NaN or Infinity.
    return kind != Kind.DOUBLE
        ? typed
        : (value, text) ->
            Character.isDigit(text.charAt(text.length() - 1))
                ? typed.make(value, text)
                : Double.valueOf(text);
  }

  public Value value(Column column) throws SQLException {
    if (column.getRawData() == null) {
      return Value.NULL;
    }
    String text = printer.print(column);
    return new Value(objects.make(column, text), text, quirks);
  }
}
