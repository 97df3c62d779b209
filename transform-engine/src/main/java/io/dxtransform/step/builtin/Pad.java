package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@code dx_pad}: pads text to a length, or cuts it there. */
final class Pad extends TextStep {
  private final boolean left;
  private final int length;
  private final String unit;

  Pad(RulesNode parameter) {
    super(parameter, "paras");
    List<RulesNode> paras = arguments.paras("l or r", "length", "text");
    left = paras.get(0).choice("l", "r").equals("l");
    length = (int) paras.get(1).whole(0, MAX_WIDTH);
    unit = paras.get(2).nonEmptyText();
  }

  @Override
  long width(long input) {
    return length;
  }

  @Override
  boolean fillsNull() {
    return true;
  }

  private int repeats() {
    return length / CodePoints.length(unit) + 1;
  }

  @Override
  UnaryOperator<String> function(Runnable checkRunning) {
    String filler = String.join("", Collections.nCopies(repeats(), unit));
    int fillerSize = CodePoints.length(filler);
    return text -> {
      int size = CodePoints.length(text);
      if (size >= length) {
        return text.substring(0, CodePoints.offset(text, size, length));
      }
      String padding = filler.substring(0, CodePoints.offset(filler, fillerSize, length - size));
      return left ? padding.concat(text) : text.concat(padding);
    };
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    SqlWords words = row.words();
    String filler = words.repeat(words.text(unit), Integer.toString(repeats()));
    String size = Integer.toString(length);
    if (!left) {
      return words.slice(words.concat(text, filler), "0", size);
    }
    String missing = "GREATEST(" + size + " - " + words.length(text) + ", 0)";
    return words.concat(words.slice(filler, "0", missing), words.slice(text, "0", size));
  }
}
