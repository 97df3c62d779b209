package io.dxtransform.catalog;

import java.util.List;

/** A tie between a table that is written and another, which the write can read or change. */
public final class ForeignKey {
  private final Name other;
  private final List<String> columns;
  private final boolean cascades;

  public ForeignKey(Name other, List<String> columns, boolean cascades) {
    this.other = other;
    this.columns = columns;
    this.cascades = cascades;
  }

  /** The table at the far end, which may be the parent or the child. */
  public Name other() {
    return other;
  }

  /** The key's columns in that table. */
  public List<String> columns() {
    return columns;
  }

  /** Whether a write can change that table. */
  public boolean cascades() {
    return cascades;
  }
}
