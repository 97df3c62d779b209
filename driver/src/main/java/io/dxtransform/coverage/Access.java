package io.dxtransform.coverage;

/** How much a user gets of a column, from most to least. */
public enum Access {
  RAW("raw"),
  /** Some values are raw, or nothing proves that none is. */
  MAYBE_RAW("may be raw"),
  /** An expression of a view or generated column, none of whose input columns is raw. */
  COMPUTED("computed"),
  MASKED("masked"),
  NULL("NULL"),
  HIDDEN("hidden"),
  REFUSED("refused");

  private final String label;

  Access(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public boolean mayBeRaw() {
    return this == RAW || this == MAYBE_RAW;
  }
}
