package io.dxtransform.plan;

import io.dxtransform.lexer.Sql;
import io.dxtransform.syntax.Paging;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do to each row that comes back. The client's columns come first in the result. Any that
 * follow hold raw inputs of the steps, and must not reach it.
 *
 * <p>Unless the plan {@link #dropsRows}, the query's own SQL is sent, with its LIMIT and any
 * stages. Otherwise there are no stages, and {@link #ordered} or {@link #unlimited} is sent.
 */
public final class StreamPlan {
  /** The longest result for which a plan may remember the rows that its steps have seen. */
  public static final long FEW_ROWS = 100_000;

  public final List<StreamedTable> tables;

  /** One for each of the client's columns; null where the source's cell always stands. */
  public final List<@Nullable StreamedColumn> columns;

  /** The query in the user's order and without the user's LIMIT. Another can be added. */
  public final Sql ordered;

  /** The same, ended so that no limit of the session cuts it short. */
  public final Sql unlimited;

  /** The user's LIMIT and OFFSET, which count kept rows if the plan drops some. */
  public final Paging paging;

  /** Set if the SQL is a plain read of one table, whose rows can be measured beforehand. */
  public final @Nullable ScanPlan scan;

  /** The ORDER BY clause of that read, or empty. */
  public final String orderBy;

  public StreamPlan(
      List<StreamedTable> tables,
      List<@Nullable StreamedColumn> columns,
      Sql ordered,
      Sql unlimited,
      Paging paging,
      @Nullable ScanPlan scan,
      String orderBy) {
    this.tables = Collections.unmodifiableList(new ArrayList<>(tables));
    this.columns = Collections.unmodifiableList(new ArrayList<>(columns));
    this.ordered = ordered.frozen();
    this.unlimited = unlimited.frozen();
    this.paging = paging;
    this.scan = scan;
    this.orderBy = orderBy;
  }

  /** Whether the steps can take a row out of the result. */
  public boolean dropsRows() {
    return tables.stream().anyMatch(table -> table.onLoss == StreamedTable.OnLoss.DROP_ROW);
  }
}
