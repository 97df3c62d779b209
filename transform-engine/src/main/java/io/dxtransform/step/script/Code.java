package io.dxtransform.step.script;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** A script's text, and the place in the rules that gave it. */
final class Code {
  final RulesNode place;
  final String text;

  Code(RulesNode place, StepContext surroundings) {
    this.place = place;
    String source = place.key().equals("codeFile") ? surroundings.read(place) : place.literal();
    text = surroundings.templates().expandScript(source);
    if (StringUtils.isBlank(text)) {
      throw place.error("the script is empty");
    }
  }

  static Code of(RulesNode parameter, StepContext surroundings) {
    RulesNode place = parameter.either("code", "codeFile");
    if (place == null) {
      throw parameter.error("the step needs \"code\" or a \"codeFile\"");
    }
    return new Code(place, surroundings);
  }

  /** A fault on a line of the script. One found in our wrapping is put on the last line. */
  ConfigException error(int line, String cause) {
    String script = place.key().equals("codeFile") ? place.text() : "the script";
    int shown = Math.max(1, Math.min(line, text.split("\n").length));
    return place.error(
        "line " + shown + " of " + script + ": " + StringUtils.stripEnd(cause.trim(), "."));
  }

  /** The line at which a failure arose in the script's own frames, or 0. */
  static int lineIn(Throwable failure, Predicate<StackTraceElement> isOwn) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (isOwn.test(frame) && frame.getLineNumber() > 0) {
        return frame.getLineNumber();
      }
    }
    return 0;
  }
}
