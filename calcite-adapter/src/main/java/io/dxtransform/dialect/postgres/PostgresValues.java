package io.dxtransform.dialect.postgres;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Floats;
import io.dxtransform.dialect.Times;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.step.Limits;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import java.util.GregorianCalendar;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.StringUtils;

/** PostgreSQL's values, as pgjdbc gives them. */
final class PostgresValues extends ValueCodec {
  PostgresValues() {
    super(true);
  }

  @Override
  public String print(Column value, FieldType type) {
    if (type.kind() == Kind.BOOL) {
      return Boolean.TRUE.equals(value.asBoolean()) ? "t" : "f";
    } else if (type.kind() == Kind.BYTES) {
      return "\\x" + Hex.encodeHexString(value.asBytes());
    } else if (type.isFloating()) {
      return printFloat(super.print(value, type), type.jdbcType() == Types.REAL);
    } else if (type.kind() == Kind.DATE || type.kind() == Kind.DATETIME) {
      return printDate(Times.stamp(value), type);
    }
    return super.print(value, type);
  }

  private static String printFloat(String text, boolean single) {
    double number = single ? Float.parseFloat(text) : Double.parseDouble(text);
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    String digits = single ? Float.toString((float) number) : Double.toString(number);
    return Floats.print(new BigDecimal(digits), -4, single ? 6 : 15, "e%+03d");
  }

  private static String printDate(Timestamp stamp, FieldType type) {
    if (Limits.isInfinite(stamp.getTime())) {
      return stamp.getTime() > 0 ? "infinity" : "-infinity";
    }
    String text = Times.STAMP.format(stamp.toLocalDateTime()).replace("+", "");
    if (type.kind() == Kind.DATE) {
      text = StringUtils.substringBefore(text, " ");
    } else if (PostgresTypes.isZoned(type)) {
      text += Times.offset(stamp);
    }
    if (stamp.getTime() >= 0) {
      return text;
    }
    Calendar calendar = new GregorianCalendar();
    calendar.setTime(stamp);
    return calendar.get(Calendar.ERA) == GregorianCalendar.BC ? text + " BC" : text;
  }
}
