package io.dxtransform.dialect.h2;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Times;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.ResultSet;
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

  /** H2 rewrites JSON, intervals and the like as it stores them. */
  @Override
  public @Nullable Printer printer(FieldType type) throws SQLException {
    boolean prints =
        type.kind() != Kind.OTHER
            || isPlainArray(type)
            || !type.labels().isEmpty()
            || "UUID".equals(type.sourceName());
    return prints ? super.printer(type) : null;
  }

  @Override
  public Column read(ResultSet row, int position, FieldType type) throws SQLException {
    return type.jdbcType() == Types.ARRAY
        ? H2Arrays.read(row, position)
        : super.read(row, position, type);
  }

  @Override
  public String print(Column value, FieldType type) {
    String text = super.print(value, type);
    if (type.isFloating()) {
      return type.jdbcType() == Types.REAL
          ? Float.valueOf(text).toString()
          : Double.valueOf(text).toString();
    }
    String spelling = String.valueOf(type.sourceName());
    if (spelling.startsWith("DECFLOAT") && ((DoubleColumn) value).isFinite()) {
      return new BigDecimal(text).stripTrailingZeros().toString();
    } else if (type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE) {
      return text + Times.offset(Times.stamp(value));
    }
    return type.kind() == Kind.BOOL ? text.toUpperCase(Locale.ROOT) : text;
  }
}
