package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import com.google.common.base.Throwables;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Row;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.StepWorker;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.json.JsonEditor;
import io.dxtransform.step.json.JsonIndex;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.BadValue;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The {@code transformer} of a {@code dx_json}. Its steps are ordinary ones, which take each value
 * for that of the JSON column itself. A step is bound to one type, and a path can find any, so they
 * are bound once for each type that they can take.
 */
final class NestedSteps {
  private enum ValueType {
    TEXT(FieldType.text(FieldType.UNLIMITED)),
    NUMBER(new FieldType(Kind.DOUBLE, Types.NUMERIC, null, FieldType.UNLIMITED, 0, false)),
    BOOLEAN(new FieldType(Kind.BOOL, Types.BOOLEAN, null, FieldType.UNLIMITED, 0, false)),
    /** A string that holds one, for steps that take no text. */
    DATE(new FieldType(Kind.DATETIME, Types.TIMESTAMP, null, FieldType.UNLIMITED, 9, false));

    @SuppressWarnings("ImmutableEnumChecker") // A FieldType never changes once it is made.
    private final FieldType fieldType;

    ValueType(FieldType fieldType) {
      this.fieldType = fieldType;
    }
  }

  private final int field;
  private final Map<ValueType, List<Step>> chains = new EnumMap<>(ValueType.class);
  private final List<StepEffects> effects = new ArrayList<>();
  private boolean removes;

  static List<StepDefinition> define(RulesNode transformer, StepContext context) {
    List<String> names = new ArrayList<>(BuiltInSteps.NAMES);
    names.removeAll(BuiltInSteps.SCRIPTS);
    names.removeIf(name -> name.equals("dx_filter") || name.equals("dx_where"));
    List<StepDefinition> steps = new ArrayList<>();
    boolean masks = false;
    for (RulesNode item : transformer.items()) {
      String name = item.only("name", "parameter").get("name").text();
      if (!names.contains(name)) {
        throw item.get("name")
            .error("\"" + name + "\" is none of the steps that run in JSON, " + names);
      }
      RulesNode parameter = item.section("parameter");
      for (String key : ColumnSelector.withCommonKeys()) {
        if (parameter.has(key)) {
          throw parameter.get(key).error("\"" + key + "\" belongs to the dx_json around this step");
        }
      }
      masks |= !BuiltInSteps.NOT_MASKING.contains(name);
      // A step with a pattern runs on the layout's current match.
      steps.add(
          Objects.requireNonNull(
              BuiltInSteps.define(name, parameter.with("column", "*"), context)));
    }
    if (!masks) {
      throw transformer.error("the list has no step that masks");
    }
    return steps;
  }

  NestedSteps(List<StepDefinition> steps, int field, TableLayout layout) {
    this.field = field;
    ConfigException failure = null;
    for (ValueType type : ValueType.values()) {
      try {
        bind(steps, type, layout.copy());
      } catch (ConfigException e) {
        // A complaint about a number is seldom about the type, so it says the most.
        failure = failure == null || type == ValueType.NUMBER ? e : failure;
      }
    }
    if (chains.isEmpty()) {
      throw Objects.requireNonNull(failure);
    }
  }

  private void bind(List<StepDefinition> steps, ValueType type, TableLayout layout) {
    layout.retype(field, type.fieldType, true);
    layout.setCurrentMatch(field);
    List<Step> chain = new ArrayList<>();
    steps.forEach(step -> chain.add(step.bind(layout)));
    boolean givesText = layout.field(field).type().kind() == Kind.STRING;
    if (!chains.containsKey(ValueType.TEXT) || (type != ValueType.DATE && !givesText)) {
      chains.put(type, chain);
      chain.forEach(step -> effects.add(step.effects()));
      removes = layout.isHidden(field);
    }
  }

  boolean mayThrow() {
    return !removes
        && (chains.containsKey(ValueType.NUMBER)
            || !chains.containsKey(ValueType.TEXT)
            || effects.stream().anyMatch(step -> step.has(StepEffects.Behavior.THROWS)));
  }

  BitSet rawReads() {
    BitSet fields = new BitSet();
    effects.forEach(step -> fields.or(step.rawReads()));
    return fields;
  }

  Runner runner() {
    return new Runner();
  }

  /** Runs the steps, for one thread at a time. */
  final class Runner {
    private final Map<ValueType, StepWorker[]> workers = new EnumMap<>(ValueType.class);

    /** A constant takes the place of a whole object or array, since its keys may be secret too. */
    private final boolean overwrites =
        chains.containsKey(ValueType.TEXT)
            && effects.stream().anyMatch(step -> !step.reads().get(field));

    /** Transforms a value that a path found, or each of those inside it. */
    void transform(JsonIndex json, int found, JsonEditor editor, Row row) {
      if (removes) {
        editor.remove(found);
      } else if (overwrites && json.isContainer(found)) {
        write(run(ValueType.TEXT, new StringColumn(), row), found, editor);
      } else {
        for (int node = found; node < json.after(found); node++) {
          if (!json.isContainer(node)) {
            transformScalar(json, node, editor, row);
          }
        }
      }
    }

    private void transformScalar(JsonIndex json, int node, JsonEditor editor, Row row) {
      String text = json.isNull(node) ? null : json.text(node);
      Column result;
      if (json.isNumber(node) && chains.containsKey(ValueType.NUMBER)) {
        result = run(ValueType.NUMBER, new DoubleColumn(text), row);
      } else if (json.isBoolean(node) && chains.containsKey(ValueType.BOOLEAN)) {
        result = run(ValueType.BOOLEAN, new BoolColumn(text), row);
      } else if (chains.containsKey(ValueType.TEXT)) {
        result = run(ValueType.TEXT, new StringColumn(text), row);
      } else if (text == null) {
        return;
      } else if (chains.containsKey(ValueType.DATE)) {
        IsoTimestamp date = new IsoTimestamp(text);
        result = run(ValueType.DATE, date.value, row);
        if (result instanceof DateColumn && result.getRawData() != null) {
          result = new StringColumn(date.print(result));
        }
      } else {
        throw new BadValue("a value in it is of a type that its steps do not take");
      }
      // A number in which dx_redact finds nothing stays a number, for one.
      if (!Objects.equals(result.asString(), text)) {
        write(result, node, editor);
      }
    }

    private void write(Column value, int node, JsonEditor editor) {
      String text = value.asString();
      if (text == null
          || value instanceof LongColumn
          || value instanceof BoolColumn
          || (value instanceof DoubleColumn && ((DoubleColumn) value).isFinite())) {
        editor.replace(node, String.valueOf(text));
      } else {
        editor.replaceByString(node, text);
      }
    }

    private Column run(ValueType type, Column value, Row row) {
      StepWorker[] chain = workers.get(type);
      if (chain == null) {
        chain =
            Objects.requireNonNull(chains.get(type)).stream()
                .map(step -> step.open(row))
                .toArray(StepWorker[]::new);
        workers.put(type, chain);
      }
      Column document = row.written(field);
      try {
        row.set(field, value);
        for (StepWorker worker : chain) {
          worker.apply(row);
        }
        return row.get(field);
      } catch (Exception e) {
        Throwables.throwIfUnchecked(e);
        throw new IllegalStateException("only scripts and plugins throw checked exceptions", e);
      } finally {
        row.set(field, document);
      }
    }

    void release() {
      for (StepWorker[] chain : workers.values()) {
        for (StepWorker worker : chain) {
          worker.close();
        }
      }
      workers.clear();
    }
  }
}
