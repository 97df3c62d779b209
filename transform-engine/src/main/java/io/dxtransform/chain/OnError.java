package io.dxtransform.chain;

/** What becomes of a row on which a step throws. */
public enum OnError {
  DIRTY,
  FAIL,
  NULL
}
