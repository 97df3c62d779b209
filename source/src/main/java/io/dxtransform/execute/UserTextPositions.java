package io.dxtransform.execute;

import io.dxtransform.lexer.Token;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns a position in the text that was sent into one in the user's text. Positions count code
 * points from 1, in text whose parameters the real driver has numbered as {@code $1}.
 */
public final class UserTextPositions {
  private UserTextPositions() {}

  /**
   * The position in the user's tokens, or 0 if it lies in SQL of our own.
   *
   * @param text gives what was sent for a token
   */
  public static int inUsersText(
      int position, List<Token> sent, Function<Token, String> text, List<Token> typed) {
    if (sent.subList(0, sent.size() - 1).stream().anyMatch(token -> token.is(";"))) {
      // It counts from the start of one of the statements, and nothing says which.
      return sent.stream().allMatch(token -> token.origin() > 0) ? position : 0;
    }
    int[] starts = starts(sent, text);
    int[] typedStarts = starts(typed, Token::text);
    if (position >= starts[sent.size()]) {
      return typedStarts[typed.size()];
    }
    int at = 0;
    while (starts[at + 1] <= position) {
      at++;
    }
    int origin = sent.get(at).origin();
    return origin == 0 ? 0 : typedStarts[origin - 1] + position - starts[at];
  }

  /** Where each token starts, and then where the text has ended. */
  private static int[] starts(List<Token> tokens, Function<Token, String> text) {
    int[] starts = new int[tokens.size() + 1];
    int position = 1;
    int parameters = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      starts[i] = position + length(token.lead());
      String written = text.apply(token);
      position = starts[i] + length(written);
      boolean binds = token.type() == Token.Type.PARAMETER || token.type() == Token.Type.STAGE;
      for (int marks = binds ? StringUtils.countMatches(written, '?') : 0; marks > 0; marks--) {
        position += String.valueOf(++parameters).length();
      }
    }
    starts[tokens.size()] = position;
    return starts;
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
