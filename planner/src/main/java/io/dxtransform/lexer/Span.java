package io.dxtransform.lexer;

/** The tokens from one index up to, and without, another. */
public final class Span {
  public static final Span EMPTY = new Span(0, 0);

  private final int from;
  private final int to;

  public Span(int from, int to) {
    this.from = from;
    this.to = to;
  }

  public int from() {
    return from;
  }

  public int to() {
    return to;
  }

  public int size() {
    return to - from;
  }

  public boolean isEmpty() {
    return to <= from;
  }
}
