package io.dxtransform.detect;

/** The kinds of personal data that can be told from the text around them. */
public enum DetectedKind {
  EMAIL,
  PHONE,
  /** A payment card number or an IBAN. */
  CARD,
  /** A number that a state gives to a person. */
  ID,
  IP
}
