package io.dxtransform.step.script;

import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** A script's text, and the place in the rules that gave it. */
final class ScriptSource {
  final RulesNode place;
  final String text;

  ScriptSource(RulesNode place, StepContext context) {
    this.place = place;
    boolean inFile = place.key().equals("codeFile");
    text =
        context.external(
            now -> now.templates().expandScript(inFile ? now.read(place) : place.literal()));
    if (StringUtils.isBlank(text)) {
      throw place.error("the script is empty");
    }
  }

  static ScriptSource of(RulesNode parameter, StepContext context) {
    RulesNode place = parameter.either("code", "codeFile");
    if (place == null) {
      throw parameter.error("the step needs \"code\" or a \"codeFile\"");
    }
    return new ScriptSource(place, context);
  }

  /** A fault on a line of the script. One in the code around it is put on its last line. */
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
