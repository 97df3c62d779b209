package io.dxtransform.rules.expression;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.value.BadValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.util.Date;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Columns as the plain values that expressions work with, and back. */
public final class JavaValues {
  private JavaValues() {}

  public static @Nullable Object of(Column column) {
    Object raw = column.getRawData();
    if (raw == null || column instanceof StringColumn) {
      return raw;
    }
    if (raw instanceof BigInteger) {
      return ((BigInteger) raw).bitLength() < Long.SIZE ? column.asLong() : raw;
    }
    if (column instanceof DoubleColumn) {
      return ((DoubleColumn) column).isFinite() ? column.asBigDecimal() : column.asDouble();
    }
    if (!(column instanceof DateColumn)) {
      return raw;
    }
    switch (((DateColumn) column).getSubType()) {
      case DATE:
        return new java.sql.Date((Long) raw);
      case TIME:
        return new Time((Long) raw);
      default:
        return ((DateColumn) column).asTimestamp();
    }
  }

  public static Column toColumn(@Nullable Object value) {
    if (value == null || value instanceof CharSequence || value instanceof Character) {
      return new StringColumn(Objects.toString(value, null));
    }
    if (value instanceof BigDecimal) {
      return new DoubleColumn((BigDecimal) value);
    }
    if (value instanceof Double || value instanceof Float) {
      return new DoubleColumn(Double.valueOf(value.toString()));
    }
    if (value instanceof Number) {
      return new LongColumn(value.toString());
    }
    if (value instanceof Boolean) {
      return new BoolColumn((Boolean) value);
    }
    if (value instanceof byte[]) {
      return new BytesColumn((byte[]) value);
    }
    if (value instanceof java.sql.Date) {
      return new DateColumn((java.sql.Date) value);
    }
    if (value instanceof Time) {
      return new DateColumn((Time) value);
    }
    if (value instanceof Date) {
      return new DateColumn((Date) value);
    }
    throw new BadValue("the result is a " + value.getClass().getName() + ", which no column holds");
  }
}
