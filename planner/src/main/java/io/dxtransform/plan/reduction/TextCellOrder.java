package io.dxtransform.plan.reduction;

import io.dxtransform.dialect.TextOrder;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Compares text as far as every collation of a {@link TextOrder} agrees. */
final class TextCellOrder extends CellOrder {
  /** MySQL sorts long text by its start alone. */
  private static final int SORTED_PREFIX = 200;

  private final TextOrder order;
  private final boolean padded;

  TextCellOrder(TextOrder order, boolean padded) {
    this.order = order;
    this.padded = padded;
  }

  @Override
  int compareDifferent(String left, String right) {
    int end = order.isAlphabetic() ? Math.min(left.length(), right.length()) : 0;
    for (int at = 0; at < end && at < SORTED_PREFIX; at++) {
      char one = left.charAt(at);
      char other = right.charAt(at);
      if (one != other && isAlphanumeric(one) && isAlphanumeric(other)) {
        // Some collations put B before a and others after it, so both ways must agree.
        int ignoringCase = outcome(Character.toLowerCase(one) - Character.toLowerCase(other));
        if (ignoringCase == outcome(one - other)) {
          return ignoringCase;
        }
      }
      if (one != other || !isPrintable(one)) {
        break;
      }
    }
    Object one = equalityKey(left);
    Object other = equalityKey(right);
    return one == null || other == null || one.equals(other) ? ANY : LESS | GREATER;
  }

  private static boolean isAlphanumeric(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }

  private static boolean isPrintable(char c) {
    return c >= ' ' && c <= '~';
  }

  /** Half of a surrogate pair reaches the source as a question mark. */
  private boolean isKnown(String text) {
    boolean known = order != TextOrder.UNKNOWN && !text.isEmpty();
    for (int at = 0; known && at < text.length(); at++) {
      char c = text.charAt(at);
      known = order.isExact() ? !Character.isSurrogate(c) : isPrintable(c);
    }
    return known;
  }

  @Override
  public boolean orders() {
    return order.isAlphabetic();
  }

  @Override
  @Nullable Object equalityKey(String cell) {
    String text = StringUtils.stripEnd(cell, " ");
    return !isKnown(text) ? null : order.isExact() ? text : text.toLowerCase(Locale.ROOT);
  }

  @Override
  @Nullable String constant(Object value) {
    return value instanceof String && isKnown((String) value) ? (String) value : null;
  }

  @Override
  RowMatch like(String cell, String pattern) {
    if (padded || !isKnown(cell)) {
      return RowMatch.MAYBE;
    } else if (matches(cell, pattern)) {
      return RowMatch.YES;
    }
    return !order.isExact()
            && matches(cell.toLowerCase(Locale.ROOT), pattern.toLowerCase(Locale.ROOT))
        ? RowMatch.MAYBE
        : RowMatch.NO;
  }

  /** It goes back only to the last percent sign, so no pattern takes exponential time. */
  private static boolean matches(String text, String pattern) {
    int next = 0;
    int afterPercent = -1;
    int retry = 0;
    for (int at = 0; at < text.length(); ) {
      char wanted = next < pattern.length() ? pattern.charAt(next) : '\\';
      if (wanted == '%') {
        afterPercent = ++next;
        retry = at;
      } else if (wanted == '_' || (next < pattern.length() && wanted == text.charAt(at))) {
        next++;
        at++;
      } else if (afterPercent < 0) {
        return false;
      } else {
        next = afterPercent;
        at = ++retry;
      }
    }
    while (next < pattern.length() && pattern.charAt(next) == '%') {
      next++;
    }
    return next == pattern.length();
  }
}
