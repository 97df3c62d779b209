package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.value.BadValue;
import java.util.List;
import java.util.function.UnaryOperator;

/** A step on the slice that a start and a length mark out. A start past the end is an error. */
abstract class SliceStep extends TextStep {
  final int start;
  final int length;

  SliceStep(RulesNode parameter, String... paraNames) {
    super(parameter, "paras");
    List<RulesNode> paras = arguments.paras(paraNames);
    // No text is longer, and the sum of the two stays an int in SQL.
    start = Math.min(paras.get(0).count(), Integer.MAX_VALUE / 2);
    length = Math.min(paras.get(1).count(), Integer.MAX_VALUE / 2);
  }

  /** The result, given the slice's bounds as char indexes. */
  abstract String apply(String text, int from, int to);

  abstract String sliceSql(SqlWords words, String text) throws NoSqlForm;

  @Override
  final boolean mayThrow() {
    return start > 0;
  }

  @Override
  final UnaryOperator<String> function(Runnable checkRunning) {
    return text -> {
      int size = CodePoints.length(text);
      if (start > size) {
        throw new BadValue("the start, " + start + ", is past the end of the text");
      }
      return apply(
          text,
          CodePoints.offset(text, size, start),
          CodePoints.offset(text, size, start + length));
    };
  }

  @Override
  final String sql(SqlRow row, String text) throws NoSqlForm {
    if (mayThrow()) {
      row.throwIf(row.words().isShorter(text, start));
    }
    return sliceSql(row.words(), text);
  }
}
