package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import io.dxtransform.table.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of result columns that a step typed. The source only knows the stage or the cast.
 */
final class OutputColumns {
  private OutputColumns() {}

  /** A column or null for each of the result's first columns, as far as their places are known. */
  static List<@Nullable ColumnMetadata> of(PlanningContext planning) {
    List<@Nullable ColumnMetadata> columns = new ArrayList<>();
    List<Block> tops = new ArrayList<>(planning.outline().blocks());
    tops.removeIf(block -> block.role() != Block.Role.TOP);
    if (tops.size() != 1
        || tops.get(0).isPositional()
        || planning.tokens().split(planning.tokens().all(), ";").size() > 1) {
      return columns;
    }
    Block block = tops.get(0);
    boolean mayAddNulls =
        block.hasOuterJoins() || !block.hasOnly(Block.Clause.ORDER_BY, Block.Clause.PAGING);
    boolean mergesColumns =
        block.hasNaturalJoins() || block.items().stream().anyMatch(item -> !item.using().isEmpty());
    for (SelectItem output : block.outputs()) {
      List<Origin> origins = new ArrayList<>();
      for (FromItem item : block.items()) {
        List<Origin> selected = planning.origins().selected(item, output);
        if (output.isStar() && (mergesColumns || (selected == null && output.name() == null))) {
          return columns;
        }
        origins.addAll(selected == null ? Collections.emptyList() : selected);
      }
      if (output.isStar() && origins.isEmpty()) {
        return columns;
      } else if (output.isStar() || (origins.size() == 1 && !mergesColumns)) {
        origins.forEach(origin -> columns.add(column(origin, mayAddNulls)));
      } else {
        columns.add(null);
      }
    }
    return columns;
  }

  private static @Nullable ColumnMetadata column(Origin origin, boolean mayAddNulls) {
    SourceTable table = Objects.requireNonNull(origin.item().table());
    Field field = table.fields().get(origin.field());
    return table.retypes(origin.field()) || origin.isComputed()
        ? new ColumnMetadata(
            new Field(field.name(), field.type(), mayAddNulls || field.nullable()), true)
        : null;
  }
}
