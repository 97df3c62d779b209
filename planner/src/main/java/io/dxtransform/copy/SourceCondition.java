package io.dxtransform.copy;

/** A table's {@code dx_where} conditions, as SQL on its raw rows. */
public final class SourceCondition {
  /** What the table must be called in the query. */
  public static final String ALIAS = "dx_row";

  private final String sql;
  private final boolean simple;

  public SourceCondition(String sql, boolean simple) {
    this.sql = sql;
    this.simple = simple;
  }

  public String sql() {
    return sql;
  }

  /** Whether it only compares columns and constants, so that it neither fails nor warns. */
  public boolean isSimple() {
    return simple;
  }
}
