package io.dxtransform.dialect.h2;

import com.alibaba.datax.common.element.DoubleColumn;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.ColumnMapping.CellReader;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Times;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** H2's values. */
final class H2Values extends ValueCodec {
  H2Values() {
    super(true);
  }

  /** Without a calendar, H2 takes a clock time to be in the session's zone. */
  @Override
  protected @Nullable Calendar calendar() {
    return new GregorianCalendar();
  }

  /** H2 normalizes JSON, intervals and the like, so only it can print those. */
  @Override
  public @Nullable CellPrinter printer(FieldType type) throws SQLException {
    boolean prints =
        type.kind() != Kind.OTHER
            || isPlainArray(type)
            || !type.labels().isEmpty()
            || "UUID".equals(type.sourceName());
    return prints ? super.printer(type) : null;
  }

  @Override
  protected CellReader reader(FieldType type) {
    return type.jdbcType() == Types.ARRAY ? H2Arrays::read : super.reader(type);
  }

  @Override
  protected CellPrinter textPrinter(FieldType type) {
    CellPrinter plain = super.textPrinter(type);
    if (type.jdbcType() == Types.REAL) {
      return value -> Float.valueOf(plain.print(value)).toString();
    } else if (type.isFloating()) {
      return value -> Double.valueOf(plain.print(value)).toString();
    } else if (String.valueOf(type.sourceName()).startsWith("DECFLOAT")) {
      return value ->
          ((DoubleColumn) value).isFinite()
              ? new BigDecimal(plain.print(value)).stripTrailingZeros().toString()
              : plain.print(value);
    } else if (type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE) {
      return value -> plain.print(value) + Times.offset(Times.stamp(value));
    }
    return type.kind() == Kind.BOOL ? value -> plain.print(value).toUpperCase(Locale.ROOT) : plain;
  }
}
