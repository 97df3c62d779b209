package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.StagePlan;
import io.dxtransform.plan.TableScan;
import io.dxtransform.plan.reduction.StageReduction;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.planner.context.StagedColumns;
import io.dxtransform.planner.reduction.StageReducer;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Plans a table whose rows go through the chain in the JVM, and back to the source as parameters.
 */
final class StagedSubquery {
  private final Dialect dialect;
  private final Rewriting rewriting;
  private final SourceTable table;
  private final StagePlan plan;
  private final Sql sql = new Sql();

  /**
   * Plans the stage of a number, from 0.
   *
   * @param reason why the steps cannot run in SQL
   * @param goesToClient whether the rows of the statement are the client's
   * @param edits the statement's, to which a smaller stage may add
   */
  StagedSubquery(
      PlanningContext planning,
      FromItem item,
      ComputedColumns computed,
      int number,
      String reason,
      boolean goesToClient,
      Edits edits)
      throws SQLException {
    BitSet needed = computed.stored();
    this.dialect = planning.dialect();
    this.rewriting = Objects.requireNonNull(dialect.rewriting());
    this.table = Objects.requireNonNull(item.table());
    Map<Boolean, List<Integer>> byStaging =
        needed.stream().boxed().collect(Collectors.partitioningBy(this::stages));
    List<Integer> staged = Objects.requireNonNull(byStaging.get(true));
    List<Integer> joined = Objects.requireNonNull(byStaging.get(false));
    List<Integer> key =
        joined.isEmpty() ? Collections.emptyList() : table.relation().table().primaryKey();
    if (!joined.isEmpty()
        && (key.isEmpty()
            || !key.stream().allMatch(field -> rewriting.stages(table.storedType(field))))) {
      throw StagePlan.unstageable(
          table, joined.get(0), "the table has no plain primary key to find it by");
    }
    List<SubqueryColumn> columns = new ArrayList<>();
    BitSet copied = new BitSet();
    for (int field : staged) {
      columns.add(table.subqueryColumn(field));
      copied.set(field);
    }
    for (int field : key) {
      columns.add(
          new SubqueryColumn(
              new Field("dx_key_" + field, table.storedType(field), false),
              table.subqueryColumn(field).collation()));
      copied.set(field);
    }
    StagedColumns fetched = new StagedColumns(dialect, table, needed, copied);
    ScanPlan scan;
    Sql fetch = null;
    if (item.expansion() == null) {
      Sql where = PredicatePushdown.withJoins(planning, item);
      scan = fetched.scan(planning, item, where);
      fetch = planning.select(fetched.tableScan(), item, where);
    } else {
      scan = scanOfView(planning, item, fetched);
    }
    StageReducer reducer = new StageReducer(planning, item, staged);
    PredicatePushdown.addOthers(planning, item, reducer);
    StageReduction reduction =
        reducer.plan(fetch, goesToClient, joined.isEmpty() && computed.isEmpty() ? edits : null);
    if (reduction.isWeighted()) {
      columns.add(StageReducer.weightColumn());
    }
    plan = new StagePlan(scan, columns, staged, key, joined, reason, reduction);
    if (joined.isEmpty()) {
      sql.add(Token.stage(number));
    } else {
      joinBack(needed, number);
    }
  }

  /**
   * The query that feeds a view's chain is planned like a user's, so it sees its tables
   * transformed.
   */
  private ScanPlan scanOfView(PlanningContext planning, FromItem item, StagedColumns columns)
      throws SQLException {
    TableScan scan = columns.tableScan();
    Sql where = PredicatePushdown.of(planning, item).and(scan.precondition());
    PlanningContext rows =
        planning.overExpansion(scan.selectList(), item, where, Rewriting.allRows(dialect));
    return columns.scan(new RewritePlanner(rows).plan());
  }

  private boolean stages(int field) {
    return rewriting.stages(table.fields().get(field).type());
  }

  private void joinBack(BitSet needed, int number) {
    String list =
        needed.stream()
            .mapToObj(field -> (stages(field) ? "dx_staged." : "dx_row.") + table.quotedName(field))
            .collect(Collectors.joining(", "));
    String on =
        plan.key.stream()
            .map(
                field ->
                    "dx_row." + table.quotedName(field) + " = " + dialect.quote("dx_key_" + field))
            .collect(Collectors.joining(" AND "));
    sql.add("SELECT " + list + " FROM (").add(Token.stage(number));
    sql.add(
        ") dx_staged JOIN " + dialect.quote(table.name()) + " dx_row ON " + on + rewriting.fence());
  }

  StagePlan plan() {
    return plan;
  }

  /** What takes the table's place. */
  Sql sql() {
    return sql;
  }
}
