package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.step.ObjectPool;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepWorker;
import io.dxtransform.value.array.ArrayType;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A bound step that puts a value of the column's own type in place of each value, or of each
 * element of an array. NULL stays.
 */
class TypeKeepingStep implements Step {
  /** The step's work, for one thread at a time. */
  interface ValueFunction {
    /** The value is not NULL, and the result must fit its type. */
    Column apply(Column value, Row row);

    /** Called when a run ends. Another run may use the function afterwards. */
    default void release() {}

    static ValueFunction onText(UnaryOperator<String> function) {
      return (value, row) ->
          new StringColumn(function.apply(Objects.requireNonNull(value.asString())));
    }
  }

  private final TargetColumn column;
  private final StepEffects effects;
  private final ObjectPool<ValueWorker> workers;

  TypeKeepingStep(TargetColumn column, StepEffects effects, Supplier<ValueFunction> functions) {
    this.column = column;
    this.effects = effects;
    workers = new ObjectPool<>(() -> new ValueWorker(functions.get()));
  }

  @Override
  public final StepEffects effects() {
    return effects;
  }

  @Override
  public final StepWorker open(Row row) {
    return workers.take();
  }

  private final class ValueWorker implements StepWorker {
    private final ValueFunction function;

    ValueWorker(ValueFunction function) {
      this.function = function;
    }

    @Override
    public boolean apply(Row row) {
      Column value = row.get(column.field);
      if (value.getRawData() != null) {
        ArrayType array = column.array;
        value =
            array == null
                ? function.apply(value, row)
                : array.map(array.read(value), text -> text == null ? null : element(text, row));
      }
      row.set(column.field, value);
      return true;
    }

    private @Nullable String element(String text, Row row) {
      if (column.type.kind().isNumber()) {
        return function.apply(new DoubleColumn(text), row).asString();
      } else if (column.type.kind().isTemporal()) {
        if (text.endsWith("infinity")) {
          return text;
        }
        IsoTimestamp date = new IsoTimestamp(text);
        return date.print(function.apply(date.value, row));
      } else if (!column.type.isPadded()) {
        return function.apply(new StringColumn(text), row).asString();
      }
      Column bare = new StringColumn(StringUtils.stripEnd(text, " "));
      String result = Objects.requireNonNull(function.apply(bare, row).asString());
      return result + StringUtils.repeat(' ', column.type.precision() - CodePoints.length(result));
    }

    @Override
    public void close() {
      function.release();
      workers.give(this);
    }
  }
}
