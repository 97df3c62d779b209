package io.dxtransform.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.config.Node;
import io.dxtransform.format.BadValue;
import io.dxtransform.format.Formats;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.sql.SqlWords;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Fit;
import io.dxtransform.step.Layout;
import io.dxtransform.step.NullStep;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.Target;
import io.dxtransform.step.TypeNames;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code dx_const} sets a column to a value, and {@code dx_default} does so where it is NULL. */
final class Constant implements Definition {
  private final Target target;
  private final Node place;
  private final @Nullable String text;
  private final boolean onlyForNull;
  private final @Nullable FieldType newType;

  Constant(Node parameter, boolean onlyForNull) {
    Arguments arguments = new Arguments(parameter, "paras", "type");
    this.onlyForNull = onlyForNull;
    target = arguments.target();
    place = arguments.paras("value").get(0);
    text = place.isNull() && !onlyForNull ? null : place.text();
    newType = parameter.has("type") ? TypeNames.parse(parameter.get("type")) : null;
  }

  @Override
  public Step bind(Layout layout) {
    int field = target.in(layout);
    FieldType before = layout.field(field).type();
    FieldType type = newType == null ? before : newType;
    if (type.kind() == Kind.STRING && text != null) {
      long kept = onlyForNull ? TextStep.widthOf(before, layout.formats()) : 0;
      type = TextStep.textType(Math.max(kept, CodePoints.length(text)));
    }
    layout.retype(field, type, text == null);
    Fit fit = new Fit(layout.field(field), layout.table());
    Formats outer = Formats.enforce(layout.formats());
    try {
      return new Bound(field, before, type, fit, fit.apply(new StringColumn(text)));
    } catch (BadValue e) {
      throw place.error(e.getMessage() + ". To make the column text, add \"type\": \"varchar\"");
    } finally {
      Formats.enforce(outer);
    }
  }

  private Effects effects(int field, FieldType type) {
    boolean mayNotFit = newType != null && type.kind() != Kind.STRING;
    return onlyForNull ? Effects.rewriting(field, mayNotFit) : Effects.overwriting(field);
  }

  private final class Bound extends StatelessStep {
    private final int field;
    private final FieldType before;
    private final FieldType type;
    private final Fit fit;
    private final Column value;

    Bound(int field, FieldType before, FieldType type, Fit fit, Column value) {
      super(Constant.this.effects(field, type));
      this.field = field;
      this.before = before;
      this.type = type;
      this.fit = fit;
      this.value = value;
    }

    @Override
    public boolean apply(Row row) {
      if (!onlyForNull || row.get(field).getRawData() == null) {
        // A later script can change bytes in place, so no two rows share them.
        row.set(field, type.kind() == Kind.BYTES ? fit.apply(value) : value);
      } else if (newType != null || before.isPadded()) {
        row.set(field, fit.apply(row.get(field)));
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
