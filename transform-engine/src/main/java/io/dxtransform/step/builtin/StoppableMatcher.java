package io.dxtransform.step.builtin;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Matches a regular expression, and lets a statement's timeout or cancel end the search. Java's
 * matcher cannot be interrupted, but it reads its input while it backtracks, so this class is that
 * input and counts the reads. For one thread at a time.
 */
final class StoppableMatcher implements CharSequence {
  private static final int READS_PER_CHECK = 1 << 16;

  private final Runnable checkRunning;
  private final Matcher matcher;
  private String text = "";
  private int readsLeft = READS_PER_CHECK;

  /** The check throws if the statement was stopped. */
  StoppableMatcher(Pattern pattern, Runnable checkRunning) {
    this.checkRunning = checkRunning;
    matcher = pattern.matcher("");
  }

  /** The matcher, reset to this input. */
  Matcher on(String input) {
    text = input;
    return matcher.reset(this);
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft == 0) {
      readsLeft = READS_PER_CHECK;
      checkRunning.run();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
