package io.dxtransform.builtin;

import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.format.Formats;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Effects;
import io.dxtransform.step.Layout;
import io.dxtransform.step.Limits;
import io.dxtransform.step.Pool;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.Target;
import io.dxtransform.step.Worker;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A step that makes a column's text from its text, and so makes the column VARCHAR. */
abstract class TextStep implements Definition {
  /** PostgreSQL's longest VARCHAR. Anything wider is text of any length. */
  static final int MAX_WIDTH = 10_485_760;

  static final long ANY_WIDTH = Integer.MAX_VALUE;

  private final Target target;

  TextStep(Arguments arguments) {
    target = arguments.target();
  }

  static FieldType textType(long width) {
    return FieldType.text(width > MAX_WIDTH ? FieldType.UNLIMITED : (int) Math.max(1, width));
  }

  static long widthOf(FieldType type, Formats formats) {
    int width = Limits.textWidth(type, formats);
    return width == FieldType.UNLIMITED ? ANY_WIDTH : width;
  }

  /** The longest output for input up to a width. */
  abstract long width(long input);

  /** Whether NULL is taken for empty text. Otherwise it stays NULL. */
  boolean fillsNull() {
    return false;
  }

  boolean mayThrow() {
    return false;
  }

  /** Makes the step's function, for one thread at a time. */
  abstract UnaryOperator<String> function();

  /** The same function in SQL. */
  abstract String sql(SqlRow row, String text) throws NoSqlForm;

  @Override
  public final Step bind(Layout layout) {
    int field = target.in(layout);
    Field input = layout.field(field);
    FieldType type = textType(width(widthOf(input.type(), layout.formats())));
    layout.retype(field, type, input.nullable() && !fillsNull());
    return new Bound(field, type);
  }

  private final class Bound implements Step {
    private final int field;
    private final FieldType type;
    private final Pool<Worker> workers = new Pool<>(TextWorker::new);

    Bound(int field, FieldType type) {
      this.field = field;
      this.type = type;
    }

    @Override
    public Effects effects() {
      return Effects.rewriting(field, mayThrow());
    }

    @Override
    public Worker open(Row row) {
      return workers.take();
    }

    @Override
    public void sql(SqlRow row) throws NoSqlForm {
      String text = row.text(field);
      if (fillsNull()) {
        text = "COALESCE(" + text + ", " + row.words().text("") + ")";
      }
      row.set(field, TextStep.this.sql(row, text), type);
    }

    private final class TextWorker implements Worker {
      private final UnaryOperator<String> function = function();
      private final @Nullable String forNull = fillsNull() ? function.apply("") : null;

      @Override
      public boolean apply(Row row) {
        String text = row.get(field).asString();
        row.set(field, new StringColumn(text == null ? forNull : function.apply(text)));
        return true;
      }

      @Override
      public void close() {
        workers.give(this);
      }
    }
  }
}
