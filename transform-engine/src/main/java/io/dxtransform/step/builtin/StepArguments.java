package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The {@code parameter} object of a built-in step. */
final class StepArguments {
  private final RulesNode parameter;
  final ColumnSelector target;

  /** The keys are the step's own, beside those that every step takes. */
  StepArguments(RulesNode parameter, String... keys) {
    this.parameter = parameter.only(ColumnSelector.withCommonKeys(keys));
    target = ColumnSelector.require(parameter);
  }

  /** The {@code paras}, one for each name. */
  List<RulesNode> paras(String... names) {
    List<RulesNode> paras = parameter.items("paras");
    if (paras.size() != names.length) {
      throw parameter
          .section("paras")
          .error(
              String.format(
                  "\"paras\" must be %s, but has %s values", Arrays.toString(names), paras.size()));
    }
    return paras;
  }

  static Pattern regex(RulesNode place) {
    try {
      return Pattern.compile(place.text());
    } catch (PatternSyntaxException e) {
      throw place.error("bad regular expression: " + e.getDescription());
    }
  }
}
