package io.dxtransform.result;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Times;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns what a step wrote into the cell that the real driver would give for it. */
public final class Written {
  private Written() {}

  /** The value for a column of the described result. */
  public static Value value(
      Column column, FieldType type, Dialect dialect, Description description, int position)
      throws SQLException {
    if (column.getRawData() == null) {
      return Value.NULL;
    }
    String text = dialect.print(column, type);
    Object object = object(column, type, text, description.getColumnClassName(position));
    return new Value(object, text, Habit.of(description.real()));
  }

  private static @Nullable Object object(
      Column column, FieldType type, String text, String javaClass) throws SQLException {
    Object plain =
        type.kind().isTemporal()
            ? Times.stamp(column)
            : type.kind() == Kind.BOOL ? column.asBoolean() : text;
    if (type.kind() == Kind.BYTES || javaClass.equals("[B")) {
      return column.asBytes();
    } else if (type.kind() == Kind.LONG && javaClass.equals("java.sql.Date")) {
      // MySQL's YEAR.
      return java.sql.Date.valueOf(StringUtils.leftPad(text, 4, '0') + "-01-01");
    } else if (type.kind() == Kind.DOUBLE && !text.matches(".*\\d")) {
      return Double.valueOf(text);
    } else if (!javaClass.matches(
        "java\\.(lang|math|time)\\.\\w+|java\\.sql\\.(Date|Time|Timestamp)|java\\.util\\.UUID")) {
      return plain;
    }
    try {
      return new Value(plain, text).as(Class.forName(javaClass));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
