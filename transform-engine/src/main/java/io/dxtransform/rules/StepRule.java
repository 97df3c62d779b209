package io.dxtransform.rules;

import io.dxtransform.chain.RowCondition;
import io.dxtransform.chain.runtime.OnError;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Definition;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.builtin.BuiltInSteps;
import io.dxtransform.step.plugins.Plugins;
import io.dxtransform.step.script.AviatorStep;
import io.dxtransform.step.script.GroovyScript;
import io.dxtransform.step.script.JavaScript;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One item of a {@code transformer} list. */
final class StepRule {
  final String name;
  final Definition definition;
  final OnError onError;
  final RulesNode place;

  StepRule(RulesNode item, StepContext surroundings) {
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
    definition = define(parameter, surroundings);
  }

  private Definition define(RulesNode parameter, StepContext surroundings) {
    if (BuiltInSteps.NAMES.contains(name)) {
      return BuiltInSteps.define(name, parameter);
    }
    switch (name) {
      case "dx_groovy":
        return GroovyScript.define(parameter, surroundings);
      case "dx_javascript":
        return JavaScript.define(parameter, surroundings);
      case "dx_aviator":
        return AviatorStep.define(parameter, surroundings);
      default:
        List<String> own = new ArrayList<>(BuiltInSteps.NAMES);
        Collections.addAll(own, "dx_groovy", "dx_javascript", "dx_aviator", RowCondition.STEP);
        return Plugins.define(place.get("name"), parameter, surroundings, own);
    }
  }
}
