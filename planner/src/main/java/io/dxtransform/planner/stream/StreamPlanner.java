package io.dxtransform.planner.stream;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.plan.TableScan;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Paging;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans a query of columns and constants from one protected table, which needs no stage. */
public final class StreamPlanner {
  private StreamPlanner() {}

  /** Null if the statement needs another route. */
  public static @Nullable QueryPlan plan(PlanningContext planning) throws SQLException {
    SingleTableQuery query =
        SingleTableQuery.of(planning, Block.Clause.ORDER_BY, Block.Clause.PAGING);
    if (query == null) {
      return null;
    }
    Projection projection = Projection.of(planning, query);
    Paging paging =
        Paging.of(planning.tokens(), query.top.span(Block.Clause.PAGING), planning.dialect());
    return projection == null || paging == null || !canPrint(planning, query.table, projection)
        ? null
        : plan(planning, query, projection, paging);
  }

  private static QueryPlan plan(
      PlanningContext planning, SingleTableQuery query, Projection projection, Paging paging) {
    QueryPlan.Builder parts = new QueryPlan.Builder();
    List<@Nullable StreamedColumn> columns = new ArrayList<>();
    BitSet wanted = new BitSet();
    Map<Integer, Integer> placed = new HashMap<>();
    for (Origin origin : projection.origins) {
      columns.add(
          origin != null && origin.isChanged()
              ? new StreamedColumn(0, origin.field(), origin.type())
              : null);
      parts.columns.add(origin == null ? null : query.column(origin.field()));
      if (origin != null) {
        wanted.set(origin.field());
        placed.putIfAbsent(origin.field(), columns.size());
      }
    }
    TableScan table =
        new TableScan(
            planning.dialect(), query.table, wanted, wanted, projection.expressions, placed);
    ScanPlan scan = planning.scan(table, wanted, query.base, query.where, Collections.emptyList());
    Sql ordered = planning.select(table, query.base, query.where).add(projection.orderBy);
    Sql unlimited = new Sql().add(ordered).add(Rewriting.allRows(planning.dialect()));
    Sql paged =
        new Sql()
            .add(ordered)
            .add(" ")
            .add(planning.tokens().slice(query.top.span(Block.Clause.PAGING)));
    return parts.build(
        paged,
        paged,
        new StreamPlan(
            Collections.singletonList(StreamedTable.of(table)),
            columns,
            ordered,
            unlimited,
            paging,
            scan,
            projection.orderBy));
  }

  /**
   * Whether each written value can reach the client as the source would print it. Where no stage
   * can carry its type either, the step's own text has to serve.
   */
  private static boolean canPrint(
      PlanningContext planning, SourceTable table, Projection projection) throws SQLException {
    Rewriting rewriting = planning.dialect().rewriting();
    for (Origin origin : projection.origins) {
      if (origin != null && origin.isChanged() && rewriting != null) {
        FieldType type = table.fields().get(origin.field()).type();
        if (rewriting.stages(type) && !planning.describer().canPrint(type)) {
          return false;
        }
      }
    }
    return true;
  }
}
