package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.sql.SqlWords;

/** {@code dx_substr}: keeps a slice. */
final class Substr extends SliceStep {
  Substr(RulesNode parameter) {
    super(parameter, "start", "length");
  }

  @Override
  long width(long input) {
    return Math.min(input, length);
  }

  @Override
  String apply(String text, int from, int to) {
    return text.substring(from, to);
  }

  @Override
  String sliceSql(SqlWords words, String text) {
    return words.slice(text, Integer.toString(start), Integer.toString(length));
  }
}
