package io.dxtransform.planner.reduction;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.plan.reduction.CellOrder;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the statement's columns among those of one table's stage. */
final class StageColumns {
  private final PlanningContext planning;
  private final SourceTable table;
  private final List<Integer> fields;

  StageColumns(PlanningContext planning, FromItem item, List<Integer> fields) {
    this.planning = planning;
    this.table = Objects.requireNonNull(item.table());
    this.fields = fields;
  }

  SourceTable table() {
    return table;
  }

  List<Integer> fields() {
    return fields;
  }

  /** A column's index in the stage; -1 if the stage lacks its value, or there is no column. */
  int index(@Nullable Origin origin) {
    return origin == null || origin.isComputed() ? -1 : fields.indexOf(origin.field());
  }

  CellOrder order(int index) throws SQLException {
    return CellOrder.of(rewriting(), table.subqueryColumn(fields.get(index)));
  }

  Rewriting rewriting() {
    return Objects.requireNonNull(planning.dialect().rewriting());
  }
}
