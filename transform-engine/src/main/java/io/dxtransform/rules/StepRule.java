package io.dxtransform.rules;

import io.dxtransform.builtin.BuiltIns;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.config.Node;
import io.dxtransform.extension.Plugins;
import io.dxtransform.runtime.OnError;
import io.dxtransform.script.AviatorStep;
import io.dxtransform.script.GroovyScript;
import io.dxtransform.script.JavaScript;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Surroundings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One item of a {@code transformer} list. */
final class StepRule {
  final String name;
  final Definition definition;
  final OnError onError;
  final Node place;

  StepRule(Node item, Surroundings surroundings) {
    place = item.only("name", "parameter", "onError");
    name = item.get("name").text();
    Node parameter = item.section("parameter");
    if (item.has("onError") && parameter.has("onError")) {
      throw item.error("\"onError\" is given twice");
    }
    Node policy = item.has("onError") ? item.find("onError") : parameter.find("onError");
    onError =
        policy == null
            ? OnError.DIRTY
            : OnError.valueOf(policy.choice("dirty", "fail", "null").toUpperCase(Locale.ROOT));
    definition = define(parameter, surroundings);
  }

  private Definition define(Node parameter, Surroundings surroundings) {
    if (BuiltIns.NAMES.contains(name)) {
      return BuiltIns.define(name, parameter);
    }
    switch (name) {
      case "dx_groovy":
        return GroovyScript.define(parameter, surroundings);
      case "dx_javascript":
        return JavaScript.define(parameter, surroundings);
      case "dx_aviator":
        return AviatorStep.define(parameter, surroundings);
      default:
        List<String> own = new ArrayList<>(BuiltIns.NAMES);
        Collections.addAll(own, "dx_groovy", "dx_javascript", "dx_aviator", RowCondition.STEP);
        return Plugins.define(place.get("name"), parameter, surroundings, own);
    }
  }
}
