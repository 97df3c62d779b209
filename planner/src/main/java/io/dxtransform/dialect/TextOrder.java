package io.dxtransform.dialect;

/**
 * What is known of how the source compares a column's text. Trailing spaces may always be ignored.
 * A collation is alphabetic if, after the same printable ASCII, digits sort before letters and each
 * in their usual order. Czech is not, since "ch" follows "h", nor is one that sorts "2" before
 * "10".
 */
public enum TextOrder {
  /** Different texts are unequal, and the collation is alphabetic. */
  EXACT_ALPHABETIC,
  /** Different texts are unequal. */
  EXACT,
  /** Texts of printable ASCII are unequal if more than case differs, and it is alphabetic. */
  LENIENT_ALPHABETIC,
  /** Only that a text equals itself. */
  UNKNOWN;

  public boolean isExact() {
    return this == EXACT_ALPHABETIC || this == EXACT;
  }

  public boolean isAlphabetic() {
    return this == EXACT_ALPHABETIC || this == LENIENT_ALPHABETIC;
  }
}
