package io.dxtransform.planner.context;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.TableScan;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Fetches some fields of a table so that their transformed values can go into a stage. */
public final class StagedColumns {
  private final TableScan scan;
  private final List<Integer> positions;
  private final BitSet copied;

  /** The raw value of each copied field is fetched too, whether it is wanted or not. */
  public StagedColumns(Dialect dialect, SourceTable table, BitSet wanted, BitSet copied)
      throws SQLException {
    this.copied = copied;
    Rewriting rewriting = Objects.requireNonNull(dialect.rewriting());
    positions = new ArrayList<>(Collections.nCopies(table.fields().size(), 0));
    List<String> expressions = new ArrayList<>();
    Map<Integer, Integer> placed = new HashMap<>();
    for (int field = copied.nextSetBit(0);
        field >= 0 && table.isStored(field);
        field = copied.nextSetBit(field + 1)) {
      String column = table.quotedName(field);
      String fetch = rewriting.fetch(column, table.storedType(field));
      expressions.add(fetch);
      positions.set(field, expressions.size());
      if (fetch.equals(column)) {
        placed.put(field, expressions.size());
      }
    }
    scan = new TableScan(dialect, table, wanted, new BitSet(), expressions, placed);
  }

  public TableScan tableScan() {
    return scan;
  }

  /** The scan of an item's rows that meet a condition. */
  public ScanPlan scan(PlanningContext planning, FromItem item, Sql where) {
    return planning.scan(scan, copied, item, where, positions);
  }

  /** The scan of a view whose rows another plan gives. */
  public ScanPlan scan(QueryPlan view) {
    return new ScanPlan(scan, view.sql, null, null, view, positions);
  }
}
