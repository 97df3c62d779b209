package io.dxtransform.dialect.h2;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import io.dxtransform.dialect.Times;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.regex.Pattern;

/** H2's values. */
final class H2Values extends ValueCodec {
  /** A JSON string, or space between tokens, which H2 does not store. */
  private static final Pattern JSON_SPACE = Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")|\\s+");

  H2Values() {
    super(true);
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
    } else if (spelling.equals("JSON")) {
      return JSON_SPACE.matcher(text).replaceAll("$1");
    } else if (type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE) {
      return text + Times.offset(Times.stamp(value));
    }
    return type.kind() == Kind.BOOL ? text.toUpperCase(Locale.ROOT) : text;
  }
}
