package io.dxtransform.step;

/** Unwinds a script whose statement has failed. It is an Error so that few scripts catch it. */
public final class StatementAborted extends Error {
  private static final long serialVersionUID = 1;

  StatementAborted() {
    super("the statement has failed", null, false, false);
  }
}
