package io.dxtransform.detect;

import static io.dxtransform.detect.FoldedText.isAlphanumeric;
import static io.dxtransform.detect.FoldedText.isDigit;
import static io.dxtransform.detect.FoldedText.isHex;

/**
 * A number as people write it, such as {@code +1 (415) 555-2671}: groups of digits, and what stands
 * between them. One object is filled again for each number of a text.
 */
final class DigitGroups {
  private static final int MAX_DIGITS = 19;
  private static final int MAX_GROUPS = 8;

  /** How far to look for a letter that shows a word to be no hash. */
  private static final int HEX_CONTEXT = 8;

  private final FoldedText text;
  private final int[] digits = new int[MAX_DIGITS];
  private final int[] starts = new int[MAX_GROUPS];
  private final int[] ends = new int[MAX_GROUPS];
  private int count;
  private int length;

  DigitGroups(FoldedText text) {
    this.text = text;
  }

  /** Reads as many whole groups as fit. */
  void read(int from) {
    count = 0;
    length = 0;
    for (int at = from; count < MAX_GROUPS && isDigit(text.at(at)); at = skipSeparator(at)) {
      starts[count] = at;
      int filled = length;
      for (char c = text.at(at); isDigit(c); c = text.at(++at)) {
        if (filled == MAX_DIGITS) {
          return;
        }
        digits[filled++] = c - '0';
      }
      length = filled;
      ends[count++] = at;
    }
  }

  private int skipSeparator(int from) {
    int at = text.at(from) == ')' ? from + 1 : from;
    char c = text.at(at);
    if (c == ' ' && text.at(at + 1) == '-' && text.at(at + 2) == ' ') {
      return at + 3;
    }
    at += c == ' ' || c == '-' || c == '.' ? 1 : 0;
    return text.at(at) == '(' ? at + 1 : at;
  }

  void dropLast() {
    length -= size(--count);
  }

  int count() {
    return count;
  }

  /** The number of digits in all groups. */
  int length() {
    return length;
  }

  int size(int group) {
    return ends[group] - starts[group];
  }

  /** The groups' sizes as the digits of one number: 324 for 123-45-6789. Nine stands for more. */
  int shape() {
    int shape = 0;
    for (int group = 0; group < count; group++) {
      shape = shape * 10 + Math.min(size(group), 9);
    }
    return shape;
  }

  int digit(int index) {
    return digits[index];
  }

  int value(int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = value * 10 + digits[i];
    }
    return value;
  }

  int start() {
    return starts[0];
  }

  int end() {
    return ends[count - 1];
  }

  char before() {
    return text.at(start() - 1);
  }

  char after(int group) {
    return text.at(ends[group]);
  }

  boolean isSeparatedBy(char separator) {
    for (int group = 0; group + 1 < count; group++) {
      if (after(group) != separator) {
        return false;
      }
    }
    return true;
  }

  /** Whether a longer number goes on at either end, as 1.2.3.4 does in 1.2.3.4.5. */
  boolean isPartOfLonger() {
    if (count == 1) {
      return false;
    }
    char first = after(0);
    char last = after(count - 2);
    return (first != ' ' && before() == first && isDigit(text.at(start() - 2)))
        || (last != ' ' && text.at(end()) == last && isDigit(text.at(end() + 1)));
  }

  /** Whether it is the fraction of a decimal number, or stands inside a hash or a UUID. */
  boolean isFragment() {
    return (before() == '.' && isDigit(text.at(start() - 2)) && count == 1)
        || isHexToWordEnd(start() - 1, -1)
        || isHexToWordEnd(end(), 1);
  }

  private boolean isHexToWordEnd(int from, int step) {
    int seen = 0;
    while (seen < HEX_CONTEXT && isHex(text.at(from + seen * step))) {
      seen++;
    }
    return seen == HEX_CONTEXT || (seen > 0 && !isAlphanumeric(text.at(from + seen * step)));
  }
}
