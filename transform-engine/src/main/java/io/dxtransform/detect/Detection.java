package io.dxtransform.detect;

/** Where one piece of personal data stands in a text, in UTF-16 units. */
public final class Detection {
  public final DetectedKind kind;
  public final int start;

  /** Exclusive. */
  public final int end;

  Detection(DetectedKind kind, int start, int end) {
    this.kind = kind;
    this.start = start;
    this.end = end;
  }
}
