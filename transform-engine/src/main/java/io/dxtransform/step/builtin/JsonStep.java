package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.builtin.TypeKeepingStep.ValueFunction;
import io.dxtransform.step.json.JsonEditor;
import io.dxtransform.step.json.JsonIndex;
import io.dxtransform.step.json.JsonPathQuery;
import io.dxtransform.value.BadValue;
import io.dxtransform.value.EditedJson;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code dx_json}: runs steps on the values that paths find, or keeps only those values. */
final class JsonStep implements StepDefinition {
  private final RulesNode place;
  private final ColumnSelector target;
  private final List<JsonPathQuery> paths = new ArrayList<>();

  /** Null under {@code keep}. */
  private final @Nullable List<StepDefinition> steps;

  JsonStep(RulesNode parameter, StepContext context) {
    place = parameter;
    target = new StepArguments(parameter, "path", "transformer", "keep").target;
    RulesNode list = parameter.either("path", "keep");
    if (list == null) {
      throw parameter.error("the step needs \"path\" and \"transformer\", or \"keep\"");
    }
    list.oneOrMany().forEach(path -> paths.add(parse(path)));
    if (parameter.has("keep")) {
      parameter.either("keep", "transformer");
      steps = null;
    } else if (paths.isEmpty()) {
      throw list.error("the list has no path");
    } else {
      steps = NestedSteps.define(parameter.get("transformer"), context);
    }
  }

  private static JsonPathQuery parse(RulesNode path) {
    String text = path.text();
    if (path.key().equals("keep") && text.matches("\\$(\\.\\.?\\*|(\\.\\.)?\\[\\*])?")) {
      throw path.error("\"" + text + "\" keeps everything");
    }
    try {
      return JsonPathQuery.parse(text);
    } catch (IllegalArgumentException e) {
      throw path.error("bad JSONPath \"" + text + "\": " + e.getMessage());
    }
  }

  @Override
  public Step bind(TableLayout layout) {
    TargetColumn column = new TargetColumn(target.in(layout), layout);
    if (!column.isJson() && !column.isText()) {
      throw column.wrongType(place, "dx_json", "JSON or text");
    }
    NestedSteps nested = steps == null ? null : new NestedSteps(steps, column.field, layout);
    boolean throwing = !column.isJson() || (nested != null && nested.mayThrow());
    StepEffects effects =
        StepEffects.rewriting(column.field, throwing)
            .readingRaw(nested == null ? new BitSet() : nested.rawReads());
    Supplier<ValueFunction> functions = () -> new Edit(column, nested);
    return new TypeKeepingStep(column, effects, functions) {
      @Override
      public boolean mayLeaveValue() {
        return true;
      }
    };
  }

  /** The editor's result, as the value that follows the column's present one. */
  static Column result(JsonEditor editor, Row row, int field) {
    Column before = row.written(field);
    boolean inSourceOrder =
        (before == null || before instanceof EditedJson) && !editor.hasRenamed();
    return inSourceOrder ? new EditedJson(editor.finish()) : new StringColumn(editor.finish());
  }

  private final class Edit implements ValueFunction {
    private final TargetColumn column;
    private final NestedSteps.@Nullable Runner runner;

    Edit(TargetColumn column, @Nullable NestedSteps nested) {
      this.column = column;
      runner = nested == null ? null : nested.runner();
    }

    @Override
    public Column apply(Column value, Row row) {
      JsonIndex json = new JsonIndex(Objects.requireNonNull(value.asString()));
      BitSet found = new BitSet();
      for (JsonPathQuery path : paths) {
        found.or(path.find(json, 0));
      }
      JsonEditor editor = new JsonEditor(json);
      if (runner == null) {
        editor.keepOnly(found);
      } else {
        // What lies inside a value is done with it, so no step runs twice where paths overlap.
        for (int node = found.nextSetBit(0); node >= 0; node = found.nextSetBit(json.after(node))) {
          runner.transform(json, node, editor, row);
        }
      }
      Column result = result(editor, row, column.field);
      if (column.isText()
          && CodePoints.length(Objects.requireNonNull(result.asString())) > column.width()) {
        throw new BadValue("the result is longer than \"" + column.name + "\" allows");
      }
      return result;
    }

    @Override
    public void release() {
      if (runner != null) {
        runner.release();
      }
    }
  }
}
