package io.dxtransform.coverage;

/** What is left of a raw value's personal data in a value that the rules return. */
public enum Remnant {
  NONE,
  /** Something such as a first name, which a fake can equal by chance. */
  LIKENESS,
  /** An e-mail address or a long number, which none does. */
  PERSONAL_DATA
}
