package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;

/** {@code dx_replace}: puts text in place of a slice. */
final class Replace extends SliceStep {
  private final String replacement;

  Replace(RulesNode parameter) {
    super(parameter, "start", "length", "text");
    replacement = parameter.items("paras").get(2).text();
  }

  @Override
  long width(long input) {
    long kept = input == ANY_WIDTH ? input : Math.max(Math.min(start, input), input - length);
    return kept + CodePoints.length(replacement);
  }

  @Override
  String apply(String text, int from, int to) {
    char[] result = new char[text.length() - (to - from) + replacement.length()];
    text.getChars(0, from, result, 0);
    replacement.getChars(0, replacement.length(), result, from);
    text.getChars(to, text.length(), result, from + replacement.length());
    return new String(result);
  }

  @Override
  String sliceSql(SqlWords words, String text) throws NoSqlForm {
    return words.concat(
        words.slice(text, "0", Integer.toString(start)),
        words.text(replacement),
        words.sliceFrom(text, Integer.toString(start + length)));
  }
}
