package io.dxtransform.calcite.run;

import org.jspecify.annotations.Nullable;

/** A value that is known when the plan is made. */
public final class Constant implements Expr {
  public static final Constant NULL = new Constant(null);
  public static final Constant TRUE = new Constant(true);

  private final @Nullable Object value;

  public Constant(@Nullable Object value) {
    this.value = value;
  }

  public @Nullable Object value() {
    return value;
  }

  @Override
  public @Nullable Object eval(@Nullable Object[] row, QueryContext context) {
    return value;
  }
}
