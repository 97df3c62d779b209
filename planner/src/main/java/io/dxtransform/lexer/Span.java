package io.dxtransform.lexer;

/** A range of token indexes: {@code from} is in it, and {@code to} is not. */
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
