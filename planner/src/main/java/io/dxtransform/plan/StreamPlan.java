package io.dxtransform.plan;

import io.dxtransform.lexer.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Columns and constants from one protected table, each row through the chain as it arrives. */
public final class StreamPlan {
  public final ScanPlan scan;

  /** The scan's query in the user's order, to which a LIMIT can be added. */
  public final Sql ordered;

  /** The same, ended so that no limit of the session cuts it short. */
  public final Sql unlimited;

  public final String orderBy;

  /** The user's LIMIT and OFFSET, for counting kept rows where the chain can lose some. */
  public final Paging paging;

  /** For each column of the result, its field if a step may write that, or else -1. */
  public final List<Integer> changed;

  public StreamPlan(
      ScanPlan scan,
      Sql ordered,
      Sql unlimited,
      String orderBy,
      Paging paging,
      List<Integer> changed) {
    this.scan = scan;
    this.ordered = ordered.frozen();
    this.unlimited = unlimited.frozen();
    this.orderBy = orderBy;
    this.paging = paging;
    this.changed = Collections.unmodifiableList(new ArrayList<>(changed));
  }
}
