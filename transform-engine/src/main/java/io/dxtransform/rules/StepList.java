package io.dxtransform.rules;

import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.TableLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A {@code transformer} list: the conditions that the source applies, and the steps after them. */
final class StepList {
  private final List<RowCondition> conditions = new ArrayList<>();
  private final List<StepRule> steps = new ArrayList<>();
  private final boolean denyByDefault;

  /**
   * Reads the steps.
   *
   * @param where that of a job's reader, if it has one
   * @param lifted whether the entry's own {@code except} names a role of the user's
   */
  StepList(
      @Nullable RulesNode where,
      List<RulesNode> items,
      boolean lifted,
      boolean denyByDefault,
      Resolution context) {
    this.denyByDefault = denyByDefault;
    if (where != null) {
      conditions.add(condition(where, context));
    }
    for (RulesNode item : items) {
      if (item.has("name") && item.get("name").text().equals(RowCondition.STEP)) {
        RulesNode sql = onlyPara(item);
        if (!context.lifts(item) && !lifted) {
          conditions.add(condition(sql, context));
        }
      } else {
        steps.add(new StepRule(item, lifted, denyByDefault, context));
      }
    }
    steps.sort(
        Comparator.comparingInt(step -> step.definition == null ? 0 : step.definition.order()));
  }

  private static RulesNode onlyPara(RulesNode item) {
    RulesNode paras =
        item.only("name", "parameter", "except").get("parameter").only("paras").get("paras");
    if (paras.items().size() != 1) {
      throw paras.error(
          "\"paras\" must be [condition], but has " + paras.items().size() + " values");
    }
    return paras.items().get(0);
  }

  private static RowCondition condition(RulesNode sql, StepContext context) {
    if (StringUtils.isBlank(sql.literal())) {
      throw sql.error("the condition is empty");
    }
    // DataX drops a closing semicolon, also a full-width one.
    String text = sql.inJob() ? sql.literal().replaceFirst("[;；]\\s*\\z", "") : sql.literal();
    return new RowCondition(context.templates().split(text, sql), sql);
  }

  /** Returns the fields that the steps mask. Lifted ones count under {@code denyByDefault}. */
  BitSet addTo(ChainBuilder chain, TableLayout layout, boolean skipsMissing) {
    conditions.forEach(chain::add);
    BitSet masked = new BitSet();
    for (StepRule step : steps) {
      if (!step.lifted || denyByDefault) {
        masked.or(step.addTo(chain, layout, skipsMissing));
      }
    }
    return masked;
  }

  /** Whether no step is left for this user. */
  boolean isEmpty() {
    return conditions.isEmpty() && steps.stream().allMatch(step -> step.lifted);
  }

  /** The names and patterns of all steps, lifted or not. */
  List<ColumnPattern> columns() {
    return steps.stream().flatMap(step -> step.columns.stream()).collect(Collectors.toList());
  }

  /** Those of the steps that are left for this user. */
  List<StepDefinition> definitions() {
    return steps.stream()
        .filter(step -> !step.lifted)
        .map(step -> Objects.requireNonNull(step.definition))
        .collect(Collectors.toList());
  }
}
