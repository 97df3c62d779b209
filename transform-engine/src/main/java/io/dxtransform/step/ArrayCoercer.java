package io.dxtransform.step;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.table.Table;
import io.dxtransform.value.BadValue;
import io.dxtransform.value.array.ArrayType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.regex.Pattern;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Checks an array that a step wrote, element by element, and spells it as the source would. */
final class ArrayCoercer {
  private static final Pattern OFFSET = Pattern.compile("[+-](0\\d|1[0-5])(:[0-5]\\d){0,2}$");

  private final ArrayType array;
  private final FieldType type;
  private final ColumnCoercer coercer;

  ArrayCoercer(ArrayType array, String column, Table table) {
    this.array = array;
    type = array.element();
    coercer = new ColumnCoercer(new Field(column, type, true), table);
  }

  Column apply(Column value) {
    return array.map(array.read(value), text -> text == null ? null : element(text));
  }

  private @Nullable String element(String text) {
    switch (type.kind()) {
      case STRING:
        return sized(text);
      case BOOL:
        Boolean truth = BooleanUtils.toBooleanObject(text);
        if (truth == null) {
          throw new BadValue("an element is not a boolean");
        }
        return array.print(truth);
      case DATE:
      case TIME:
      case DATETIME:
        return temporal(text);
      default:
        String fitted = coercer.convert(new StringColumn(text)).asString();
        // Sources print floating numbers in different ways, so these stay as they were written.
        return type.isFloating() ? text : fitted;
    }
  }

  private String sized(String text) {
    int room = type.precision() - text.codePointCount(0, text.length());
    if (type.precision() != FieldType.UNLIMITED && room < 0) {
      throw new BadValue("an element is longer than the type allows");
    }
    return type.isPadded() ? text + StringUtils.repeat(' ', room) : text;
  }

  /**
   * The source reads the elements, so they are in ISO's format, whatever the rules' formats are.
   */
  private String temporal(String text) {
    try {
      if (type.kind() == Kind.TIME) {
        LocalTime.parse(text);
        return text;
      }
      LocalDate day = LocalDate.parse(type.kind() == Kind.DATE ? text : StringUtils.left(text, 10));
      if (text.length() > 10) {
        LocalTime.parse(OFFSET.matcher(text.substring(11)).replaceFirst(""));
      }
      if (day.getYear() >= 1 && (text.length() == 10 || " T".indexOf(text.charAt(10)) >= 0)) {
        return text;
      }
      throw new DateTimeException("out of range");
    } catch (DateTimeException e) {
      throw new BadValue("an element is not a date or time in ISO's format");
    }
  }
}
