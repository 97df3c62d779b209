package io.dxtransform.calcite.value;

import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.dialect.Times;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.ClockStamp;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Converts a client's parameters to the values that operators compute with, and results back. */
public final class ClientValues {
  private static final List<Class<?>> PLAIN =
      Arrays.asList(
          String.class,
          Character.class,
          Boolean.class,
          Long.class,
          byte[].class,
          UUID.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          Instant.class);

  /** Converts the values of one result column, other than NULL. */
  public interface Exporter {
    Object export(Object value) throws SQLException;
  }

  private ClientValues() {}

  /** The JDBC type of a computed column. */
  public static FieldType typeOf(Domain domain) {
    switch (domain) {
      case BOOLEAN:
        return type(Types.BOOLEAN, 1, 0);
      case INTEGER:
        return type(Types.INTEGER, 10, 0);
      case BIGINT:
        return type(Types.BIGINT, 19, 0);
      case DECIMAL:
        return type(Types.NUMERIC, FieldType.UNLIMITED, 0);
      case REAL:
        return type(Types.REAL, 8, 0);
      case DOUBLE:
        return type(Types.DOUBLE, 17, 0);
      case CHAR:
        return type(Types.CHAR, FieldType.UNLIMITED, 0);
      case DATE:
        return type(Types.DATE, FieldType.UNLIMITED, 0);
      case TIME:
        return type(Types.TIME, FieldType.UNLIMITED, 6);
      case TIMESTAMP:
      case TIMESTAMPTZ:
        return type(Types.TIMESTAMP, FieldType.UNLIMITED, 6);
      case BYTES:
        return type(Types.VARBINARY, FieldType.UNLIMITED, 0);
      case UUID:
      case INTERVAL:
      case OTHER:
        return new FieldType(Kind.OTHER, Types.OTHER, domain.name(), FieldType.UNLIMITED, 0, false);
      default:
        return FieldType.text(FieldType.UNLIMITED);
    }
  }

  private static FieldType type(int jdbcType, int precision, int scale) {
    return new FieldType(JdbcTypes.kindOf(jdbcType), jdbcType, null, precision, scale, false);
  }

  /**
   * What {@code getObject} returns. An Instant stays one, so that a getter's calendar cannot shift
   * it.
   */
  public static Exporter exporter(Domain domain) {
    switch (domain) {
      case INTEGER:
        return value -> Math.toIntExact((Long) value);
      case CHAR:
        return value -> ((CharValue) value).shown();
      case DATE:
        return ClientValues::sqlDate;
      case TIME:
        return value -> new ExactTime((LocalTime) value);
      case TIMESTAMP:
        return value -> ClockStamp.of((LocalDateTime) value);
      case INTERVAL:
        return Object::toString;
      default:
        return value -> value;
    }
  }

  private static Date sqlDate(Object value) throws SQLException {
    Date day = Date.valueOf((LocalDate) value);
    if (!day.toLocalDate().equals(value)) {
      throw SqlState.refusalByCalcite("a date that java.sql.Date lacks, such as 10 October 1582");
    }
    return day;
  }

  /**
   * Converts a parameter to the type that the query expects, and refuses if that would round it.
   */
  public static Object admit(Object given, Domain domain) throws SQLException {
    Object value = internal(given, domain == Domain.TIMESTAMPTZ);
    if (value instanceof Boolean && domain.isNumber()) {
      // MySQL's BOOLEAN is an integer.
      value = Casts.cast(value, Domain.INTEGER);
    }
    Object admitted = Casts.cast(value, domain);
    boolean changed =
        domain == Domain.DATE
            ? !Casts.local(admitted).equals(Casts.cast(value, Domain.TIMESTAMP))
            : domain.isExactNumber()
                && value instanceof BigDecimal
                && SqlValues.compare(Casts.cast(admitted, Domain.DECIMAL), value) != 0;
    if (changed) {
      throw SqlState.refusal(
          "a parameter",
          "its place in the query takes a value of type " + domain + ", which would round it",
          "Give its type, as in CAST(? AS NUMERIC)");
    }
    boolean floating = given instanceof Double || given instanceof Float;
    return floating && domain == Domain.DOUBLE ? (Object) ((Number) given).doubleValue() : admitted;
  }

  /** The value of a JDBC or java.time object, with a finite float as the decimal that it prints. */
  private static Object internal(Object given, boolean instant) throws SQLException {
    if (given instanceof Integer || given instanceof Short || given instanceof Byte) {
      return ((Number) given).longValue();
    } else if (given instanceof Number && !(given instanceof Long)) {
      String text = given.toString();
      return Casts.cast(text, text.matches("NaN|-?Infinity") ? Domain.DOUBLE : Domain.DECIMAL);
    } else if (given instanceof Timestamp) {
      return instant ? ((Timestamp) given).toInstant() : ((Timestamp) given).toLocalDateTime();
    } else if (given instanceof ZonedDateTime && !instant) {
      // It stands for a timestamp with a calendar, which says what the clock showed.
      return ((ZonedDateTime) given).toLocalDateTime();
    } else if (given instanceof Date) {
      return ((Date) given).toLocalDate();
    } else if (given instanceof Time) {
      return new Timestamp(((Time) given).getTime()).toLocalDateTime().toLocalTime();
    } else if (given instanceof java.util.Date) {
      return ((java.util.Date) given).toInstant();
    } else if (given instanceof OffsetDateTime || given instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) given);
    }
    if (!PLAIN.contains(given.getClass())) {
      throw SqlState.refusal(
          "a parameter of " + given.getClass(),
          "the Calcite route has no such type",
          "Pass its text");
    }
    return given instanceof Character ? given.toString() : given;
  }

  /** A Time whose text and {@code toLocalTime} keep the digits below a millisecond. */
  private static final class ExactTime extends Time {
    private static final long serialVersionUID = 1;

    private final LocalTime exact;

    ExactTime(LocalTime exact) {
      super(Timestamp.valueOf(exact.atDate(LocalDate.ofEpochDay(0))).getTime());
      this.exact = exact;
    }

    @Override
    public LocalTime toLocalTime() {
      return exact;
    }

    @Override
    public String toString() {
      return Times.CLOCK.format(exact);
    }
  }
}
