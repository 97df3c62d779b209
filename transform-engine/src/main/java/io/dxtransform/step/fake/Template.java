package io.dxtransform.step.fake;

import io.dxtransform.step.crypto.KeyedHash;
import java.util.Arrays;

/** A form of text with holes, which draws from a hash fill. Users store the results. */
public interface Template {
  void append(KeyedHash draws, StringBuilder out);

  /** The parts one after another. */
  static Template concat(Template... parts) {
    return (draws, out) -> {
      for (Template part : parts) {
        part.append(draws, out);
      }
    };
  }

  static Template text(String text) {
    return (draws, out) -> out.append(text);
  }

  static Template oneOf(String... words) {
    return (draws, out) -> out.append(words[(int) draws.draw(words.length)]);
  }

  static Template either(Template... choices) {
    return (draws, out) -> choices[(int) draws.draw(choices.length)].append(draws, out);
  }

  static Template number(int least, int most) {
    return (draws, out) -> out.append(least + draws.draw(most - least + 1L));
  }

  static Template digits(int count) {
    Template[] digits = new Template[count];
    Arrays.fill(digits, number(0, 9));
    return concat(digits);
  }
}
