package io.dxtransform.rules;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.builtin.BuiltInSteps;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Spells out a step's parameters, so that two steps can be compared. The text holds their keys. */
final class StepSignature {
  private static final List<String> ABOUT_COLUMNS =
      Arrays.asList("column", "field", "columnIndex", "onError", "reads", "writes");

  private StepSignature() {}

  /**
   * Leaves out what says where the step runs. On the way it expands every string, as {@link
   * Templates#freeze} needs for those that a step reads only when it is bound.
   */
  static String of(String name, RulesNode parameter) {
    Map<String, String> members = new TreeMap<>();
    for (RulesNode member : parameter.members()) {
      boolean isCode =
          BuiltInSteps.SCRIPTS.contains(name)
              && member.key().matches("code|dropIf")
              && member.isText();
      members.put(member.key(), isCode ? quoted(member.literal()) : of(member));
    }
    members.keySet().removeAll(ABOUT_COLUMNS);
    return name + members;
  }

  static String of(RulesNode value) {
    if (value.isObject()) {
      Map<String, String> members = new TreeMap<>();
      value.members().forEach(member -> members.put(expanded(member::expandedKey), of(member)));
      return members.toString();
    }
    if (value.isList()) {
      return value.items().stream()
          .map(StepSignature::of)
          .collect(Collectors.joining(",", "[", "]"));
    }
    return value.isNull() ? "null" : expanded(value::text);
  }

  /** A job may hold anything under a key that is ignored. Any other fails where it is read. */
  private static String expanded(Supplier<String> text) {
    try {
      return quoted(text.get());
    } catch (ConfigException e) {
      return "?";
    }
  }

  private static String quoted(String text) {
    return text.length() + ":" + text;
  }
}
