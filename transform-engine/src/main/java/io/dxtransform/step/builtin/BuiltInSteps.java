package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.script.AviatorStep;
import io.dxtransform.step.script.GroovyScript;
import io.dxtransform.step.script.JavaScript;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The built-in steps by name. */
public final class BuiltInSteps {
  /** The names from which a mistyped one is corrected. */
  public static final List<String> NAMES =
      Arrays.asList(
          StringUtils.split(
              "dx_substr dx_replace dx_pad dx_digest dx_filter dx_mask dx_regex dx_const dx_default"
                  + " dx_hide dx_hmac dx_bucket dx_date_trunc dx_where dx_groovy dx_javascript dx_aviator"
                  + " dx_fpe dx_fake dx_shift dx_json dx_redact"));

  public static final List<String> SCRIPTS =
      Arrays.asList("dx_groovy", "dx_javascript", "dx_aviator");

  /** The steps that name a column, but leave its values readable. */
  public static final List<String> NOT_MASKING = Arrays.asList("dx_filter", "dx_default");

  private BuiltInSteps() {}

  /** Null for any other name. With a switch, only the classes of the steps in use are loaded. */
  public static @Nullable StepDefinition define(
      String name, RulesNode parameter, StepContext context) {
    switch (name) {
      case "dx_substr":
        return new Substr(parameter);
      case "dx_replace":
        return new Replace(parameter);
      case "dx_pad":
        return new Pad(parameter);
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
      case "dx_fpe":
        return new Fpe(parameter);
      case "dx_fake":
        return new Fake(parameter);
      case "dx_shift":
        return new Shift(parameter);
      case "dx_json":
        return new JsonStep(parameter, context);
      case "dx_redact":
        return new Redact(parameter);
      case "dx_groovy":
        return GroovyScript.define(parameter, context);
      case "dx_javascript":
        return JavaScript.define(parameter, context);
      case "dx_aviator":
        return AviatorStep.define(parameter, context);
      default:
        return null;
    }
  }
}
