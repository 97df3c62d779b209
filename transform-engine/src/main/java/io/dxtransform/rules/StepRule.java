package io.dxtransform.rules;

import io.dxtransform.builtin.BuiltIns;
import io.dxtransform.config.Node;
import io.dxtransform.runtime.OnError;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Surroundings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One item of a {@code transformer} list. */
final class StepRule {
  final String name;
  final Definition definition;
  final OnError onError;
  final Node place;

  private StepRule(Node item, Surroundings surroundings) {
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

  /** The steps in the order in which they run. */
  static List<StepRule> listOf(List<Node> items, Surroundings surroundings) {
    List<StepRule> steps = new ArrayList<>();
    for (Node item : items) {
      steps.add(new StepRule(item, surroundings));
    }
    steps.sort((left, right) -> Integer.compare(left.definition.order(), right.definition.order()));
    return steps;
  }

  private Definition define(Node parameter, Surroundings surroundings) {
    if (BuiltIns.NAMES.contains(name)) {
      return BuiltIns.define(name, parameter);
    }
    throw place.get("name").unknown("step", name, BuiltIns.NAMES);
  }
}
