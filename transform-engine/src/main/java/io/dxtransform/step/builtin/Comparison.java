package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.Formats;
import java.math.BigDecimal;
import java.util.Objects;

/** A filter's test of a value that is not NULL, chosen once by the column's type. */
interface Comparison {
  boolean holds(Column value);

  String sql(SqlRow row, int field) throws NoSqlForm;

  static Comparison of(
      Field field,
      FilterOperator operator,
      String value,
      boolean namesNull,
      RulesNode place,
      Formats formats) {
    Kind kind = field.type().kind();
    if (namesNull && (kind.isNumber() || kind.isTemporal() || kind == Kind.BOOL)) {
      return new WithNull(operator == FilterOperator.NOT_EQUAL);
    }
    if (kind.isNumber()) {
      return new WithNumber(field.type(), operator, place.number());
    }
    if (kind.isTemporal()) {
      return new TimeComparison(field, operator, place, formats);
    }
    if (kind == Kind.BOOL) {
      String truth = place.choice("true", "false", "1", "0");
      return new WithText(operator, Boolean.toString(truth.equals("true") || truth.equals("1")));
    }
    return new WithText(operator, value);
  }

  /** No value of the type equals the word null. */
  final class WithNull implements Comparison {
    private final boolean outcome;

    WithNull(boolean outcome) {
      this.outcome = outcome;
    }

    @Override
    public boolean holds(Column value) {
      return outcome;
    }

    @Override
    public String sql(SqlRow row, int field) {
      return outcome ? "(1 = 1)" : "(1 = 0)";
    }
  }

  /** By code point. */
  final class WithText implements Comparison {
    private final FilterOperator operator;
    private final String text;

    WithText(FilterOperator operator, String text) {
      this.operator = operator;
      this.text = text;
    }

    @Override
    public boolean holds(Column value) {
      return operator.holds(CodePoints.compare(String.valueOf(value.asString()), text));
    }

    @Override
    public String sql(SqlRow row, int field) throws NoSqlForm {
      return row.words().compareText(row.text(field), operator.sql, row.words().text(text));
    }
  }

  /** Exactly. NaN differs from every number, and is neither above nor below any. */
  final class WithNumber implements Comparison {
    private final FieldType type;
    private final FilterOperator operator;
    private final BigDecimal number;

    WithNumber(FieldType type, FilterOperator operator, BigDecimal number) {
      this.type = type;
      this.operator = operator;
      this.number = number;
    }

    @Override
    public boolean holds(Column value) {
      if (value instanceof DoubleColumn && !((DoubleColumn) value).isFinite()) {
        double special = Objects.requireNonNull(value.asDouble());
        return Double.isNaN(special)
            ? operator == FilterOperator.NOT_EQUAL
            : operator.holds(special < 0 ? -1 : 1);
      }
      return operator.holds(Objects.requireNonNull(value.asBigDecimal()).compareTo(number));
    }

    @Override
    public String sql(SqlRow row, int field) throws NoSqlForm {
      if (type.isFloating()) {
        throw new NoSqlForm("the source compares floating numbers in binary");
      }
      return row.words().compareNumber(row.read(field), type, operator.sql, number);
    }
  }
}
