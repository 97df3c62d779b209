package io.dxtransform.step.sql;

/** Says that no SQL is exactly equal to a step on this source. EXPLAIN shows the message. */
public final class NoSqlForm extends Exception {
  private static final long serialVersionUID = 1;

  public NoSqlForm(String why) {
    super(why, null, false, false);
  }
}
