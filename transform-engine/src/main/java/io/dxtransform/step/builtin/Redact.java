package io.dxtransform.step.builtin;

import io.dxtransform.detect.DetectedKind;
import io.dxtransform.detect.Detection;
import io.dxtransform.detect.Detector;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.builtin.TypeKeepingStep.ValueFunction;
import io.dxtransform.step.json.JsonEditor;
import io.dxtransform.step.json.JsonIndex;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** {@code dx_redact}: covers the personal data that the detectors find in free text. */
final class Redact implements StepDefinition {
  private final RulesNode place;
  private final ColumnSelector target;
  private final Detector detector;

  Redact(RulesNode parameter) {
    place = parameter;
    target = new StepArguments(parameter, "kinds").target;
    detector = parameter.has("kinds") ? new Detector(kinds(parameter.get("kinds"))) : Detector.ALL;
  }

  private static Set<DetectedKind> kinds(RulesNode list) {
    String[] names =
        Arrays.stream(DetectedKind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT))
            .toArray(String[]::new);
    Set<DetectedKind> kinds = EnumSet.noneOf(DetectedKind.class);
    for (RulesNode item : list.oneOrMany()) {
      kinds.add(DetectedKind.valueOf(item.choice(names).toUpperCase(Locale.ROOT)));
    }
    if (kinds.isEmpty()) {
      throw list.error("the list names no kind");
    }
    return kinds;
  }

  @Override
  public Step bind(TableLayout layout) {
    TargetColumn column = new TargetColumn(target.in(layout), layout);
    if (!column.isText() && !column.isJson() && !column.is("xml")) {
      throw column.wrongType(place, "dx_redact", "text, JSON or XML");
    }
    ValueFunction function =
        column.isJson()
            ? (value, row) ->
                JsonStep.result(
                    redactJson(Objects.requireNonNull(value.asString())), row, column.field)
            : ValueFunction.onText(this::redact);
    return new TypeKeepingStep(column, StepEffects.rewriting(column.field, false), () -> function) {
      @Override
      public boolean mayLeaveValue() {
        return true;
      }
    };
  }

  private String redact(String text) {
    List<Detection> found = detector.find(text);
    if (found.isEmpty()) {
      return text;
    }
    char[] chars = text.toCharArray();
    int length = 0;
    int copied = 0;
    for (Detection detection : found) {
      text.getChars(copied, detection.start, chars, length);
      length += detection.start - copied;
      int covered = text.codePointCount(detection.start, detection.end);
      Arrays.fill(chars, length, length + covered, '*');
      length += covered;
      copied = detection.end;
    }
    text.getChars(copied, text.length(), chars, length);
    return new String(chars, 0, length + text.length() - copied);
  }

  /** In JSON's own text an escape could hide a match, and a star in a number would break it. */
  private JsonEditor redactJson(String document) {
    JsonIndex json = new JsonIndex(document);
    JsonEditor editor = new JsonEditor(json);
    for (int node = 0; node < json.size(); node++) {
      if (json.hasKey(node)) {
        String key = json.key(node);
        String covered = redact(key);
        if (!covered.equals(key)) {
          editor.rename(node, covered);
        }
      }
      if (json.isString(node) || json.isNumber(node)) {
        String text = json.text(node);
        String covered = redact(text);
        if (!covered.equals(text)) {
          editor.replaceByString(node, covered);
        }
      }
    }
    return editor;
  }
}
