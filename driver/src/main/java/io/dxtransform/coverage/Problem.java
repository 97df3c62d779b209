package io.dxtransform.coverage;

/** Something about the rules that their author should know. It holds no value. */
public final class Problem {
  /** Whether it fails the check. If not, it is a warning. */
  public final boolean fails;

  public final String message;

  public Problem(boolean fails, String message) {
    this.fails = fails;
    this.message = message;
  }
}
