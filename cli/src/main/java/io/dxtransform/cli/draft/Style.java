package io.dxtransform.cli.draft;

/** What a draft puts in the place of sensitive values, where the constraints leave a choice. */
public enum Style {
  /** Stars, zeros and years. */
  MASK,
  /** Plausible values. */
  FAKE
}
