package io.dxtransform.rules;

import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A {@code transformer} list: the conditions that the source applies, and the steps after them. */
final class StepList {
  private final List<RowCondition> conditions = new ArrayList<>();
  private final List<StepRule> steps = new ArrayList<>();

  /** The where is that of a job's reader, if it has one. */
  StepList(@Nullable RulesNode where, List<RulesNode> items, StepContext context) {
    if (where != null) {
      conditions.add(condition(where, context));
    }
    for (RulesNode item : items) {
      if (item.has("name") && item.get("name").text().equals(RowCondition.STEP)) {
        conditions.add(condition(onlyPara(item), context));
      } else {
        steps.add(new StepRule(item, context));
      }
    }
    steps.sort(Comparator.comparingInt(step -> step.definition.order()));
  }

  private static RulesNode onlyPara(RulesNode item) {
    RulesNode paras = item.only("name", "parameter").get("parameter").only("paras").get("paras");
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

  void addTo(ChainBuilder chain) {
    conditions.forEach(chain::add);
    for (StepRule step : steps) {
      chain.add(step.name, step.definition, step.onError, step.place);
    }
  }

  List<StepDefinition> definitions() {
    return steps.stream().map(step -> step.definition).collect(Collectors.toList());
  }
}
