package io.dxtransform.plan;

import io.dxtransform.lexer.Sql;
import org.jspecify.annotations.Nullable;

/** Finds, for the dirty log and the error limit, the dirty rows that the source drops itself. */
public final class DirtyRowScan {
  public final TableScan table;

  /** The query for all of the table's dirty rows. */
  public final String ofWholeTable;

  /**
   * The query for those that the statement's simple conditions leave; null if none can be dirty.
   */
  public final @Nullable Sql ofStatement;

  /** The query that counts the kept ones among them. */
  public final Sql keptCount;

  public DirtyRowScan(
      TableScan table, String ofWholeTable, @Nullable Sql ofStatement, Sql keptCount) {
    this.table = table;
    this.ofWholeTable = ofWholeTable;
    this.ofStatement = ofStatement == null ? null : ofStatement.frozen();
    this.keptCount = keptCount.frozen();
  }
}
