package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.ObjectPool;
import io.dxtransform.step.Row;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepWorker;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.Formats;
import io.dxtransform.value.array.ArrayType;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A step that computes new text from a column's text, and so makes the column VARCHAR. On an array
 * it runs on each element, and makes the column an array of text.
 */
abstract class TextStep implements StepDefinition {
  /** PostgreSQL's longest VARCHAR. Anything wider is text of any length. */
  static final int MAX_WIDTH = 10_485_760;

  static final long ANY_WIDTH = Integer.MAX_VALUE;

  final StepArguments arguments;

  /** The {@code keepType} of a step that takes one, if it is true. */
  private final @Nullable RulesNode keepType;

  /** The keys are the step's own, beside those that every step takes. */
  TextStep(RulesNode parameter, String... keys) {
    arguments = new StepArguments(parameter, keys);
    keepType = parameter.flag("keepType", false) ? parameter.get("keepType") : null;
  }

  static FieldType textType(long width) {
    return FieldType.text(width > MAX_WIDTH ? FieldType.UNLIMITED : (int) Math.max(1, width));
  }

  static long widthOf(FieldType type, Formats formats) {
    int width = ValueLimits.textWidth(type, formats);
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

  /** Whether no two texts give the same result, short of breaking a cryptographic hash. */
  boolean isOneToOne() {
    return false;
  }

  boolean mayLeaveValue() {
    return false;
  }

  /** Whether each value has a text of its own. A time's lacks the fraction of a second, say. */
  private static boolean hasDistinctTexts(FieldType type) {
    Kind kind = type.kind();
    return kind == Kind.STRING
        || kind == Kind.LONG
        || kind == Kind.BOOL
        || (kind == Kind.DOUBLE && ValueLimits.greatest(type) != null)
        || "uuid".equalsIgnoreCase(type.sourceName());
  }

  /** Whether characters of the input can be part of the output. */
  boolean keepsCharacters() {
    return true;
  }

  /**
   * Makes the step's function, for one thread at a time.
   *
   * @param checkRunning for a function that can take long; throws if the statement was stopped
   */
  abstract UnaryOperator<String> function(Runnable checkRunning);

  /** Binds the step under {@code keepType}, which only some steps take. */
  Step keepingType(TargetColumn column, RulesNode place) {
    throw place.error("this step cannot keep the column's type");
  }

  /** The same function in SQL. */
  abstract String sql(SqlRow row, String text) throws NoSqlForm;

  @Override
  public final Step bind(TableLayout layout) {
    int field = arguments.target.in(layout);
    if (keepType != null) {
      return keepingType(new TargetColumn(field, layout), keepType);
    }
    Field input = layout.field(field);
    ArrayType array = ArrayType.of(input.type());
    FieldType type =
        array == null ? textType(width(widthOf(input.type(), layout.formats()))) : array.ofText();
    layout.retype(field, type, input.nullable() && (array != null || !fillsNull()));
    // Bytes are the one input whose text can hold a NUL where the database's cannot.
    boolean checksNul =
        input.type().kind() == Kind.BYTES && keepsCharacters() && !layout.table().textHoldsNul();
    boolean oneToOne =
        isOneToOne() && hasDistinctTexts(input.type()) && !(fillsNull() && input.nullable());
    return new Bound(
        field,
        type,
        oneToOne,
        array,
        checksNul ? new ColumnCoercer(layout.field(field), layout.table()) : null);
  }

  private final class Bound implements Step {
    private final int field;
    private final FieldType type;
    private final boolean oneToOne;
    private final @Nullable ArrayType inputArray;
    private final @Nullable ArrayType outputArray;
    private final @Nullable ColumnCoercer coercer;
    private final ObjectPool<TextWorker> workers = new ObjectPool<>(TextWorker::new);

    /** The coercer is null if every output fits the type. */
    Bound(
        int field,
        FieldType type,
        boolean oneToOne,
        @Nullable ArrayType inputArray,
        @Nullable ColumnCoercer coercer) {
      this.field = field;
      this.type = type;
      this.oneToOne = oneToOne;
      this.inputArray = inputArray;
      this.coercer = coercer;
      outputArray = ArrayType.of(type);
    }

    @Override
    public StepEffects effects() {
      return StepEffects.rewriting(field, mayThrow() || coercer != null);
    }

    @Override
    public boolean mayLeaveValue() {
      return TextStep.this.mayLeaveValue();
    }

    @Override
    public boolean isOneToOne() {
      return oneToOne;
    }

    @Override
    public StepWorker open(Row row) {
      TextWorker worker = workers.take();
      worker.currentRow = row;
      return worker;
    }

    @Override
    public void sql(SqlRow row) throws NoSqlForm {
      if (inputArray != null) {
        throw new NoSqlForm("it runs on each element of an array");
      }
      String text = row.text(field);
      if (fillsNull()) {
        text = "COALESCE(" + text + ", " + row.words().text("") + ")";
      }
      row.set(field, TextStep.this.sql(row, text), type);
    }

    private final class TextWorker implements StepWorker {
      private final UnaryOperator<String> function = function(this::checkRunning);
      private final @Nullable String forNull = fillsNull() ? function.apply("") : null;
      @Nullable Row currentRow;

      private void checkRunning() {
        Objects.requireNonNull(currentRow).checkRunning();
      }

      @Override
      public boolean apply(Row row) {
        Column input = row.get(field);
        if (inputArray != null) {
          row.set(field, input.getRawData() == null ? input : eachElement(inputArray, input));
        } else {
          Column output = new StringColumn(transform(input.asString()));
          row.set(field, coercer == null ? output : coercer.apply(output));
        }
        return true;
      }

      private @Nullable String transform(@Nullable String text) {
        return text == null ? forNull : function.apply(text);
      }

      private Column eachElement(ArrayType array, Column input) {
        String padding = array.element().isPadded() ? " " : "";
        return Objects.requireNonNull(outputArray)
            .map(array.read(input), text -> transform(StringUtils.stripEnd(text, padding)));
      }

      @Override
      public void close() {
        currentRow = null;
        workers.give(this);
      }
    }
  }
}
