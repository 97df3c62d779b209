package io.dxtransform.plan;

import io.dxtransform.lexer.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The query that fetches one table's rows for its chain. */
public final class ScanPlan {
  public final TableScan table;

  /** All the rows that the statement may need. */
  public final Sql query;

  /** A query of the size of each of those rows, or null if they are surely narrow. */
  public final @Nullable Sql sizes;

  /** A query of the largest and the sum of those sizes, which needs no subquery. */
  public final @Nullable Sql sizeTotals;

  /** For a view with a chain over protected tables, the plan that runs in place of the query. */
  public final @Nullable QueryPlan view;

  /** For each field, where the form that a stage takes is in the result; 0 if it is not. */
  public final List<Integer> copies;

  public ScanPlan(
      TableScan table,
      Sql query,
      @Nullable Sql sizes,
      @Nullable Sql sizeTotals,
      @Nullable QueryPlan view,
      List<Integer> copies) {
    this.table = table;
    this.query = query.frozen();
    this.sizes = sizes == null ? null : sizes.frozen();
    this.sizeTotals = sizeTotals == null ? null : sizeTotals.frozen();
    this.view = view;
    this.copies = Collections.unmodifiableList(new ArrayList<>(copies));
  }
}
