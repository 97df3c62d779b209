package io.dxtransform.calcite.model;

import io.dxtransform.calcite.value.Casts;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;

/** Converts our types and values to Calcite's. A value that would be rounded or cut is refused. */
final class CalciteTypes {
  private CalciteTypes() {}

  static RelDataType row(List<Field> fields, RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (Field field : fields) {
      row.add(field.name(), factory.createTypeWithNullability(type(field.type(), factory), true));
    }
    return row.build();
  }

  private static RelDataType type(FieldType type, RelDataTypeFactory factory) {
    switch (type.kind()) {
      case LONG:
        boolean big = type.jdbcType() == Types.BIGINT || type.unsigned();
        return factory.createSqlType(big ? SqlTypeName.BIGINT : SqlTypeName.INTEGER);
      case DOUBLE:
        return type.isFloating()
            ? factory.createSqlType(SqlTypeName.DOUBLE)
            : decimal(type, factory);
      case BOOL:
        return factory.createSqlType(SqlTypeName.BOOLEAN);
      case DATE:
        return factory.createSqlType(SqlTypeName.DATE);
      case TIME:
        return factory.createSqlType(SqlTypeName.TIME, 3);
      case DATETIME:
        return factory.createSqlType(SqlTypeName.TIMESTAMP, 3);
      case BYTES:
        return factory.createSqlType(SqlTypeName.VARBINARY);
      default:
        return factory.createSqlType(SqlTypeName.VARCHAR);
    }
  }

  private static RelDataType decimal(FieldType type, RelDataTypeFactory factory) {
    int most = factory.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    int precision = unlimited ? most : Math.min(type.precision(), most);
    int scale = Math.max(0, Math.min(unlimited ? most / 3 : type.scale(), precision));
    return factory.createSqlType(SqlTypeName.DECIMAL, precision, scale);
  }

  /**
   * A value as Calcite represents it in this column.
   *
   * @param computed whether Calcite's runtime will work on it, rather than hand it to the client
   */
  static Object toCalcite(Object value, RelDataTypeField column, boolean computed)
      throws SQLException {
    try {
      return convert(value, column.getType(), computed);
    } catch (ArithmeticException | ClassCastException e) {
      throw SqlState.refusal(
          "a value of the column " + column.getName(),
          "Calcite's type " + column.getType() + " cannot hold it exactly",
          "Cast the column or the aggregate's argument to DECIMAL or VARCHAR,"
              + " or use a jdbc:dxtransform: URL");
    }
  }

  private static Object convert(Object value, RelDataType type, boolean computed) {
    switch (type.getSqlTypeName()) {
      case TINYINT:
        return exact(value).byteValueExact();
      case SMALLINT:
        return exact(value).shortValueExact();
      case INTEGER:
        return exact(value).intValueExact();
      case BIGINT:
        return exact(value).longValueExact();
      case DECIMAL:
        BigDecimal number =
            computed
                ? exact(value).setScale(type.getScale(), RoundingMode.UNNECESSARY)
                : exact(value);
        return require(!computed || number.precision() <= type.getPrecision(), number);
      case REAL:
        return Float.class.cast(value);
      case FLOAT:
      case DOUBLE:
        return ((Number) value).doubleValue();
      case BOOLEAN:
        return Boolean.class.cast(value);
      case CHAR:
      case VARCHAR:
        return value.toString();
      case BINARY:
      case VARBINARY:
        return new ByteString((byte[]) value);
      case DATE:
        return Math.toIntExact(((Date) value).toLocalDate().toEpochDay());
      case TIME:
        return (int) millis(((Time) value).toLocalTime().atDate(LocalDate.ofEpochDay(0)), type);
      case TIMESTAMP:
        return millis(
            value instanceof Instant ? Casts.local(value) : ((Timestamp) value).toLocalDateTime(),
            type);
      default:
        throw new ClassCastException();
    }
  }

  private static BigDecimal exact(Object value) {
    return value instanceof BigDecimal
        ? (BigDecimal) value
        : require(
            !(value instanceof Double || value instanceof Float),
            BigDecimal.valueOf(((Number) value).longValue()));
  }

  /**
   * Calcite's times are counts of milliseconds, and print only as many digits as their type has.
   */
  private static long millis(LocalDateTime time, RelDataType type) {
    int step = type.getPrecision() < 3 ? 1_000_000_000 : 1_000_000;
    return require(time.get(ChronoField.NANO_OF_SECOND) % step == 0, time)
        .toInstant(ZoneOffset.UTC)
        .toEpochMilli();
  }

  private static <T> T require(boolean exact, T value) {
    if (!exact) {
      throw new ArithmeticException();
    }
    return value;
  }
}
