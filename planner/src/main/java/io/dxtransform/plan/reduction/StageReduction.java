package io.dxtransform.plan.reduction;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways in which one stage does with fewer rows than its table's chain keeps. */
public final class StageReduction {
  /** Null if no condition is left to test. A row counts below only if this surely holds for it. */
  public final @Nullable StageFilter filter;

  public final @Nullable FirstRows firstRows;
  public final @Nullable RowGrouping grouping;

  public StageReduction(
      @Nullable StageFilter filter, @Nullable FirstRows firstRows, @Nullable RowGrouping grouping) {
    this.filter = filter;
    this.firstRows = firstRows;
    this.grouping = grouping;
  }

  public boolean isWeighted() {
    return grouping != null && grouping.weighted;
  }

  /** What EXPLAIN says of each. */
  public List<String> explain() {
    List<String> lines = new ArrayList<>();
    if (filter != null && filter != StageFilter.UNDECIDED) {
      lines.add("filter: only rows that may meet the simple conditions are staged");
    }
    if (firstRows != null && firstRows.hasLimit()) {
      lines.add(
          firstRows.keys.isEmpty()
              ? "limit: the fetch stops once enough rows are kept"
              : "top rows: only rows that may sort within the limit are staged");
    }
    if (grouping != null) {
      lines.add("groups: rows that the query cannot tell apart are staged as one");
    }
    return lines;
  }
}
