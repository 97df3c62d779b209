package io.dxtransform.chain;

import org.jspecify.annotations.Nullable;

/** A program as SQL expressions over the source's columns. No condition is ever NULL. */
public interface SqlForm {
  /** The field's value on a kept row. The caller casts it to the field's type. */
  String value(int field);

  /** True for the rows that are neither filtered nor dirty; null if that is all rows. */
  @Nullable String kept();

  /** True for the rows that the JVM form would find dirty; null if there can be none. */
  @Nullable String dirty();
}
