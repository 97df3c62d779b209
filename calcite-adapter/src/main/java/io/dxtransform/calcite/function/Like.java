package io.dxtransform.calcite.function;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.function.IntUnaryOperator;

/** SQL's LIKE. Unlike a regular expression, it takes no more steps than text times pattern. */
public final class Like {
  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;

  private Like() {}

  /** The fold function maps each code point before it is compared, as to lower case for ILIKE. */
  public static boolean matches(String text, String pattern, String escape, IntUnaryOperator fold)
      throws SQLException {
    int[] wanted = new int[pattern.length()];
    int length = read(pattern, escape, fold, wanted);
    int at = 0;
    int next = 0;
    int runStart = -1;
    int afterRun = 0;
    while (at < text.length()) {
      int point = text.codePointAt(at);
      if (next < length && wanted[next] == ANY_RUN) {
        afterRun = ++next;
        runStart = at;
      } else if (next < length
          && (wanted[next] == ANY_ONE || wanted[next] == fold.applyAsInt(point))) {
        next++;
        at += Character.charCount(point);
      } else if (runStart >= 0) {
        runStart = text.offsetByCodePoints(runStart, 1);
        at = runStart;
        next = afterRun;
      } else {
        return false;
      }
    }
    while (next < length && wanted[next] == ANY_RUN) {
      next++;
    }
    return next == length;
  }

  private static int read(String pattern, String escape, IntUnaryOperator fold, int[] wanted)
      throws SQLException {
    int length = 0;
    boolean escaped = false;
    for (int i = 0; i < pattern.length(); i = pattern.offsetByCodePoints(i, 1)) {
      int point = pattern.codePointAt(i);
      if (!escaped && escape.indexOf(point) == 0) {
        escaped = true;
      } else {
        boolean wild = !escaped && (point == '%' || point == '_');
        wanted[length++] = !wild ? fold.applyAsInt(point) : point == '%' ? ANY_RUN : ANY_ONE;
        escaped = false;
      }
    }
    if (escaped || escape.codePointCount(0, escape.length()) > 1) {
      throw SqlState.BAD_ARGUMENT.error(
          "The escape of LIKE must be one character, and must not end the pattern.");
    }
    return length;
  }
}
