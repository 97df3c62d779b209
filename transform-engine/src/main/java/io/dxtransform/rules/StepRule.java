package io.dxtransform.rules;

import io.dxtransform.chain.OnError;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.builtin.BuiltInSteps;
import io.dxtransform.step.plugins.Plugins;
import java.util.Locale;

/** One item of a {@code transformer} list. */
final class StepRule {
  final String name;
  final StepDefinition definition;
  final OnError onError;
  final RulesNode place;

  StepRule(RulesNode item, StepContext context) {
    place = item.only("name", "parameter", "onError");
    name = item.get("name").text();
    RulesNode parameter = item.section("parameter");
    if (item.has("onError") && parameter.has("onError")) {
      throw item.error("\"onError\" is given twice");
    }
    RulesNode policy = item.has("onError") ? item.find("onError") : parameter.find("onError");
    onError =
        policy == null
            ? OnError.DIRTY
            : OnError.valueOf(policy.choice("dirty", "fail", "null").toUpperCase(Locale.ROOT));
    StepDefinition builtIn = BuiltInSteps.define(name, parameter, context);
    definition =
        builtIn != null
            ? builtIn
            : Plugins.define(item.get("name"), parameter, context, BuiltInSteps.NAMES);
  }
}
