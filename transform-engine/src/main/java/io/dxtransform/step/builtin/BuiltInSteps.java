package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.Definition;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The built-in steps by name. */
public final class BuiltInSteps {
  public static final List<String> NAMES =
      Collections.unmodifiableList(
          Arrays.asList(
              "dx_substr",
              "dx_replace",
              "dx_pad",
              "dx_digest",
              "dx_filter",
              "dx_mask",
              "dx_regex",
              "dx_const",
              "dx_default",
              "dx_hide",
              "dx_hmac",
              "dx_bucket",
              "dx_date_trunc"));

  private BuiltInSteps() {}

  /** A switch, and not a map of lambdas, so that only the steps in use are loaded. */
  public static Definition define(String name, RulesNode parameter) {
    switch (name) {
      case "dx_substr":
        return new Substr(new StepArguments(parameter, "paras"));
      case "dx_replace":
        return new Replace(new StepArguments(parameter, "paras"));
      case "dx_pad":
        return new Pad(new StepArguments(parameter, "paras"));
      case "dx_digest":
        return new Digest(parameter);
      case "dx_filter":
        return new Filter(new StepArguments(parameter, "paras"));
      case "dx_mask":
        return new Mask(parameter);
      case "dx_regex":
        return new Regex(parameter);
      case "dx_const":
        return new ConstStep(parameter, false);
      case "dx_default":
        return new ConstStep(parameter, true);
      case "dx_hide":
        return new Hide(parameter);
      case "dx_hmac":
        return new Hmac(parameter);
      case "dx_bucket":
        return new Bucket(new StepArguments(parameter, "paras"));
      case "dx_date_trunc":
        return new DateTrunc(new StepArguments(parameter, "paras"));
      default:
        throw new IllegalArgumentException(name);
    }
  }
}
