package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.builtin.TypeKeepingStep.ValueFunction;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.util.function.UnaryOperator;

/** {@code dx_mask}: covers a part of the text, or all of it when it has no such part. */
final class Mask extends TextStep {
  private final String cover;
  private final MaskedPart part;

  Mask(RulesNode parameter) {
    super(
        parameter,
        "preset",
        "keepFirst",
        "keepLast",
        "start",
        "length",
        "before",
        "after",
        "character",
        "keepType");
    cover = parameter.text("character", "*");
    if (CodePoints.length(cover) != 1) {
      throw parameter.get("character").error("this must be one character");
    }
    part = MaskedPart.of(parameter);
  }

  @Override
  long width(long input) {
    return input;
  }

  @Override
  UnaryOperator<String> function(Runnable checkRunning) {
    return text -> {
      int size = CodePoints.length(text);
      int from = part.from(text, size);
      int to = part.to(text, size);
      if (!part.suffices(text, from, to)) {
        from = 0;
        to = size;
      }
      StringBuilder result = new StringBuilder(text.length());
      result.append(text, 0, CodePoints.offset(text, size, from));
      for (int i = from; i < to; i++) {
        result.append(cover);
      }
      return result.append(text, CodePoints.offset(text, size, to), text.length()).toString();
    };
  }

  @Override
  Step keepingType(TargetColumn column, RulesNode place) {
    if (!column.isText()) {
      throw column.wrongType(place, "dx_mask with \"keepType\"", "text");
    }
    ValueFunction function = ValueFunction.onText(function(() -> {}));
    return new TypeKeepingStep(column, StepEffects.rewriting(column.field, false), () -> function);
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    SqlWords words = row.words();
    String from = part.fromSql(words, text);
    String to = part.toSql(words, text);
    String symbol = words.text(cover);
    String partly =
        words.concat(
            words.slice(text, "0", from),
            words.repeat(symbol, "(" + to + " - " + from + ")"),
            words.sliceFrom(text, to));
    return String.format(
        "(CASE WHEN %s THEN %s ELSE %s END)",
        part.sufficesSql(words, text, from, to), partly, words.repeat(symbol, words.length(text)));
  }
}
