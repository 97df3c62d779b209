package io.dxtransform.rules;

import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.chain.OnError;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.builtin.BuiltInSteps;
import io.dxtransform.step.plugins.Plugins;
import io.dxtransform.step.usercode.UserCodeStep;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One item of a {@code transformer} list, other than a {@code dx_where}. */
final class StepRule {
  /** Whether a role of the user's switches the step off. */
  final boolean lifted;

  /** The names and patterns under {@code column}; empty for an index, or a step without one. */
  final List<ColumnPattern> columns;

  /** Null for a lifted step, unless only its code can tell which columns it masks. */
  final @Nullable StepDefinition definition;

  private final RulesNode place;
  private final RulesNode parameter;
  private final String name;
  private final OnError onError;
  private final String signature;
  private final @Nullable ColumnSelector selector;
  private final List<String> adds = new ArrayList<>();

  StepRule(RulesNode item, boolean entryIsLifted, boolean denyByDefault, Resolution context) {
    place = item.only("name", "parameter", "onError", "except");
    lifted = context.lifts(item) || entryIsLifted;
    name = item.get("name").text();
    parameter = item.section("parameter");
    if (item.has("onError") && parameter.has("onError")) {
      throw item.error("\"onError\" is given twice");
    }
    RulesNode policy = item.has("onError") ? item.find("onError") : parameter.find("onError");
    onError =
        policy == null
            ? OnError.DIRTY
            : OnError.valueOf(policy.choice("dirty", "fail", "null").toUpperCase(Locale.ROOT));
    RulesNode names = ColumnSelector.names(parameter);
    columns = ColumnPattern.of(names == null ? Collections.emptyList() : names.oneOrMany());
    if (names != null && columns.isEmpty()) {
      throw names.error("the list names no column");
    }
    definition = lifted ? defineLifted(denyByDefault, context) : define(context);
    signature = lifted ? "" : StepSignature.of(name, parameter);
    selector = isUserCode() ? null : ColumnSelector.find(parameter);
    parameter.section("adds").members().forEach(column -> adds.add(column.expandedKey()));
    context.addedColumns.addAll(adds);
  }

  private StepDefinition define(Resolution context) {
    StepDefinition builtIn = BuiltInSteps.define(name, parameter, context);
    return builtIn != null
        ? builtIn
        : Plugins.define(place.get("name"), parameter, context, BuiltInSteps.NAMES);
  }

  /** A lifted step's arguments are not read, since they may use variables that the user lacks. */
  private @Nullable StepDefinition defineLifted(boolean denyByDefault, Resolution context) {
    if (name.startsWith("dx_") && !BuiltInSteps.NAMES.contains(name)) {
      throw place.get("name").unknown("step", name, BuiltInSteps.NAMES);
    }
    return denyByDefault && isUserCode() ? context.defineLifted(() -> define(context)) : null;
  }

  /** Whether the step works on a whole record, and not just on the column that it names. */
  private boolean isUserCode() {
    return name.equals("dx_groovy") || name.equals("dx_javascript") || !name.startsWith("dx_");
  }

  /**
   * Adds the step once for each of its columns, unless it is lifted.
   *
   * @param skipsMissing whether a name or pattern may match nothing in this table
   * @return the fields that the step masks, or would mask
   */
  BitSet addTo(ChainBuilder chain, TableLayout layout, boolean skipsMissing) {
    BitSet masked = new BitSet();
    for (int field : matches(layout, skipsMissing || lifted)) {
      layout.setCurrentMatch(field);
      BitSet masks = masks(layout);
      masked.or(masks);
      if (!lifted) {
        chain.add(name, Objects.requireNonNull(definition), onError, place, signature, masks);
      }
    }
    return masked;
  }

  /** The fields that the names match, or just -1 for a step that is bound once in any case. */
  private int[] matches(TableLayout layout, boolean skipsMissing) {
    if (columns.isEmpty() || addsItsColumn()) {
      return new int[] {-1};
    }
    BitSet fields = new BitSet();
    for (ColumnPattern column : columns) {
      BitSet found = column.in(layout);
      if (found.isEmpty() && !skipsMissing) {
        throw layout.unknownColumn(column.text, column.place);
      }
      found.stream()
          .filter(field -> !column.hasWildcard() || !layout.isHidden(field))
          .forEach(fields::set);
    }
    return fields.stream().toArray();
  }

  private boolean addsItsColumn() {
    RulesNode names = ColumnSelector.names(parameter);
    return names != null
        && !ColumnSelector.isMany(names)
        && adds.stream().anyMatch(columns.get(0)::matches);
  }

  private BitSet masks(TableLayout layout) {
    if (definition instanceof UserCodeStep) {
      return ((UserCodeStep) definition).declaredWrites(layout);
    }
    int field =
        selector == null || BuiltInSteps.NOT_MASKING.contains(name) ? -1 : selector.findIn(layout);
    return field < 0 ? new BitSet() : StepEffects.only(field);
  }
}
