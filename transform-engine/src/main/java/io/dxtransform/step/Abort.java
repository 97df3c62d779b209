package io.dxtransform.step;

/** Unwinds a script whose statement has failed. It is an Error so that few scripts catch it. */
public final class Abort extends Error {
  private static final long serialVersionUID = 1;

  Abort() {
    super("the statement has failed", null, false, false);
  }
}
