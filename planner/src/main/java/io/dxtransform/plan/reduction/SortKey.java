package io.dxtransform.plan.reduction;

import org.jspecify.annotations.Nullable;

/** A staged column that rows are ordered by, or whose least or greatest value is wanted. */
public final class SortKey {
  public final int column;
  private final CellOrder order;
  private final boolean descending;
  private final @Nullable Boolean nullsFirst;

  /** Where NULL goes is null if only the source knows. */
  public SortKey(int column, CellOrder order, boolean descending, @Nullable Boolean nullsFirst) {
    this.column = column;
    this.order = order;
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }

  /** The possible outcomes for two rows, where {@link CellOrder#LESS} means that left is first. */
  public int compare(@Nullable Object[] left, @Nullable Object[] right) {
    Object one = left[column];
    Object other = right[column];
    if (one != null && other != null) {
      return descending ? order.compare(other, one) : order.compare(one, other);
    } else if (one == null && other == null) {
      return CellOrder.EQUAL;
    } else if (nullsFirst == null || "".equals(one) || "".equals(other)) {
      return CellOrder.ANY;
    }
    return nullsFirst == (one == null) ? CellOrder.LESS : CellOrder.GREATER;
  }
}
