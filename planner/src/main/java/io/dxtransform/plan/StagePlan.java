package io.dxtransform.plan;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.reduction.FirstRows;
import io.dxtransform.plan.reduction.StageReduction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A table whose rows go through the chain in the JVM, and back to the source as parameters. */
public final class StagePlan {
  public final ScanPlan scan;

  /** The columns of the stage: the fields, and then the key or the weight. */
  public final List<SubqueryColumn> columns;

  /** The fields whose transformed values are staged. */
  public final List<Integer> fields;

  /** The fields whose raw values are staged, to find the row again by. */
  public final List<Integer> key;

  /** The fields that a stage cannot carry. They come from the table again, by that key. */
  public final List<Integer> joined;

  /** Why the steps cannot run in SQL. */
  public final String reason;

  public final StageReduction reduction;

  public StagePlan(
      ScanPlan scan,
      List<SubqueryColumn> columns,
      List<Integer> fields,
      List<Integer> key,
      List<Integer> joined,
      String reason,
      StageReduction reduction) {
    this.reduction = reduction;
    this.scan = scan;
    this.columns = Collections.unmodifiableList(new ArrayList<>(columns));
    this.fields = Collections.unmodifiableList(new ArrayList<>(fields));
    this.key = Collections.unmodifiableList(new ArrayList<>(key));
    this.joined = Collections.unmodifiableList(new ArrayList<>(joined));
    this.reason = reason;
  }

  /** The query that fetches the rows, without the LIMIT that an execution may add. */
  public Sql fetch() {
    FirstRows first = reduction.firstRows;
    return first != null && first.hasLimit() && first.keys.isEmpty() && first.ordered != null
        ? first.ordered
        : scan.query;
  }

  /** Whether the key holds the raw values of a changed column, which must stay off the disk. */
  public boolean holdsRawValues() {
    return key.stream().anyMatch(scan.table.table()::changes);
  }

  /** The refusal for a field that a stage cannot carry. */
  public static SQLException unstageable(SourceTable table, int field, String reason) {
    return SqlState.refusal(
        "this statement on " + table.name(),
        "its column "
            + table.fields().get(field).name()
            + " has a type that cannot be staged, and "
            + reason,
        "Leave the column out, read the table with a plain SELECT, or give the column the type varchar in a step");
  }
}
