package io.dxtransform.step.builtin;

/** How a filter compares. */
enum FilterOperator {
  EQUAL("=", false, true, false),
  NOT_EQUAL("<>", true, false, true),
  LESS("<", true, false, false),
  AT_MOST("<=", true, true, false),
  GREATER(">", false, false, true),
  AT_LEAST(">=", false, true, true);

  final String sql;
  private final boolean below;
  private final boolean same;
  private final boolean above;

  FilterOperator(String sql, boolean below, boolean same, boolean above) {
    this.sql = sql;
    this.below = below;
    this.same = same;
    this.above = above;
  }

  static FilterOperator of(String symbol) {
    for (FilterOperator operator : values()) {
      if (operator.sql.equals(symbol)) {
        return operator;
      }
    }
    return symbol.equals("!=") ? NOT_EQUAL : EQUAL;
  }

  boolean isEquality() {
    return below == above;
  }

  /** Whether the operator holds for the result of a {@code compareTo}. */
  boolean holds(int order) {
    if (order == 0) {
      return same;
    }
    return order < 0 ? below : above;
  }
}
