package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.NullStep;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.StatelessStep;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.TypeNames;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.BadValue;
import io.dxtransform.value.Formats;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code dx_const} sets a column to a value, and {@code dx_default} does so where it is NULL. */
final class ConstStep implements StepDefinition {
  private final ColumnSelector target;
  private final RulesNode place;
  private final @Nullable String text;
  private final boolean onlyForNull;
  private final boolean keepsType;
  private final @Nullable FieldType newType;

  ConstStep(RulesNode parameter, boolean onlyForNull) {
    StepArguments arguments =
        onlyForNull
            ? new StepArguments(parameter, "paras", "type")
            : new StepArguments(parameter, "paras", "type", "keepType");
    parameter.either("type", "keepType");
    keepsType = parameter.flag("keepType", false);
    this.onlyForNull = onlyForNull;
    target = arguments.target;
    place = arguments.paras("value").get(0);
    text = place.isNull() && !onlyForNull ? null : place.text();
    newType = parameter.has("type") ? TypeNames.parse(parameter.get("type")) : null;
  }

  @Override
  public Step bind(TableLayout layout) {
    int field = target.in(layout);
    FieldType before = layout.field(field).type();
    FieldType type = newType == null ? before : newType;
    if (type.kind() == Kind.STRING && text != null && keepsType) {
      if (CodePoints.length(text) > TextStep.widthOf(type, layout.formats())) {
        throw place.error("the value is longer than \"" + layout.field(field).name() + "\" allows");
      }
      type = type.isPadded() ? FieldType.text(type.precision()) : type;
    } else if (type.kind() == Kind.STRING && text != null) {
      long kept = onlyForNull ? TextStep.widthOf(before, layout.formats()) : 0;
      type = TextStep.textType(Math.max(kept, CodePoints.length(text)));
    }
    layout.retype(field, type, text == null);
    ColumnCoercer coercer = new ColumnCoercer(layout.field(field), layout.table());
    Formats outer = Formats.setCurrent(layout.formats());
    try {
      return new Bound(field, before, type, coercer, coercer.apply(new StringColumn(text)));
    } catch (BadValue e) {
      throw place.error(e.getMessage() + ". To make the column text, add \"type\": \"varchar\"");
    } finally {
      Formats.setCurrent(outer);
    }
  }

  private StepEffects effects(int field, FieldType type) {
    boolean mayNotFit = newType != null && type.kind() != Kind.STRING;
    return onlyForNull ? StepEffects.rewriting(field, mayNotFit) : StepEffects.overwriting(field);
  }

  private final class Bound extends StatelessStep {
    private final int field;
    private final FieldType before;
    private final FieldType type;
    private final ColumnCoercer coercer;
    private final Column value;

    Bound(int field, FieldType before, FieldType type, ColumnCoercer coercer, Column value) {
      super(ConstStep.this.effects(field, type));
      this.field = field;
      this.before = before;
      this.type = type;
      this.coercer = coercer;
      this.value = value;
    }

    @Override
    public boolean apply(Row row) {
      if (!onlyForNull || row.get(field).getRawData() == null) {
        // A later script can change bytes in place, so no two rows share them.
        row.set(field, type.kind() == Kind.BYTES ? coercer.apply(value) : value);
      } else if (newType != null || before.isPadded()) {
        row.set(field, coercer.apply(row.get(field)));
      }
      return true;
    }

    @Override
    public void sql(SqlRow row) throws NoSqlForm {
      boolean isText = type.kind() == Kind.STRING;
      if (!isText && !type.equals(before)) {
        throw new NoSqlForm("it changes the column's type");
      }
      if (text == null) {
        new NullStep(field, type).sql(row);
      } else if (onlyForNull) {
        String present = isText ? row.text(field) : row.read(field);
        row.set(field, "COALESCE(" + present + ", " + literal(row.words()) + ")", type);
      } else {
        row.set(field, literal(row.words()), type);
      }
    }

    private String literal(SqlWords words) throws NoSqlForm {
      if (type.kind() == Kind.STRING) {
        return words.text(String.valueOf(value.asString()));
      }
      if (type.kind().isNumber() && !type.isFloating()) {
        return "(" + value.asString() + ")";
      }
      if (type.kind() == Kind.DATE) {
        return "(DATE '" + new java.sql.Date(Objects.requireNonNull(value.asLong())) + "')";
      }
      throw new NoSqlForm("sources spell values of this type in different ways");
    }
  }
}
