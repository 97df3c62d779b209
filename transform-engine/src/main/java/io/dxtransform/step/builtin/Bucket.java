package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.StatelessStep;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** {@code dx_bucket}: rounds a number down to a multiple of a width. */
final class Bucket implements StepDefinition {
  private final ColumnSelector target;
  private final RulesNode place;
  private final BigDecimal width;

  Bucket(StepArguments arguments) {
    target = arguments.target;
    place = arguments.paras("width").get(0);
    BigDecimal typed = place.number().stripTrailingZeros();
    width = typed.setScale(Math.max(0, typed.scale()), RoundingMode.UNNECESSARY);
    if (width.signum() <= 0) {
      throw place.error("the width must be above 0");
    }
  }

  @Override
  public Step bind(TableLayout layout) {
    int field = target.in(layout);
    Field input = layout.field(field);
    FieldType type = input.type();
    if (!type.kind().isNumber()) {
      throw place.error("dx_bucket needs a number, and \"" + input.name() + "\" is none");
    }
    if (ValueLimits.greatest(type) != null && width.stripTrailingZeros().scale() > type.scale()) {
      throw place.error("the width has more decimal places than \"" + input.name() + "\"");
    }
    return new Bound(field, input, new ColumnCoercer(input, layout.table()), lowestBucket(type));
  }

  /** The least value whose bucket the type can hold; null if it can hold every value's. */
  private @Nullable BigDecimal lowestBucket(FieldType type) {
    BigDecimal least = ValueLimits.least(type);
    if (least == null || least.remainder(width).signum() == 0) {
      return null;
    }
    return least.divide(width, 0, RoundingMode.CEILING).multiply(width);
  }

  private final class Bound extends StatelessStep {
    private final int field;
    private final FieldType type;
    private final ColumnCoercer coercer;
    private final @Nullable BigDecimal lowest;

    Bound(int field, Field input, ColumnCoercer coercer, @Nullable BigDecimal lowest) {
      super(StepEffects.rewriting(field, lowest != null || input.type().isFloating()));
      this.field = field;
      this.lowest = lowest;
      type = input.type();
      this.coercer = coercer;
    }

    @Override
    public boolean apply(Row row) {
      Column value = row.get(field);
      if (value instanceof DoubleColumn && !((DoubleColumn) value).isFinite()) {
        return true;
      }
      BigDecimal number = value.asBigDecimal();
      if (number != null) {
        BigDecimal bucket = number.divide(width, 0, RoundingMode.FLOOR).multiply(width);
        row.set(field, coercer.apply(new DoubleColumn(bucket)));
      }
      return true;
    }

    @Override
    public void sql(SqlRow row) throws NoSqlForm {
      if (type.isFloating()) {
        throw new NoSqlForm("the source divides floating numbers in binary");
      }
      String value = row.read(field);
      String bucket = row.words().floorTo(value, type, width);
      if (lowest != null) {
        String tooLow = row.words().compareNumber(value, type, "<", lowest);
        row.throwIf("(" + value + " IS NOT NULL AND " + tooLow + ")");
        bucket = "(CASE WHEN " + tooLow + " THEN NULL ELSE " + bucket + " END)";
      }
      row.set(field, bucket, type);
    }
  }
}
