package io.dxtransform.rewrite;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.plan.Planning;
import io.dxtransform.result.Header;
import io.dxtransform.source.SourceTable;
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
final class Headers {
  private Headers() {}

  /** A header or null for each of the result's first columns, as far as their places are known. */
  static List<@Nullable Header> of(Planning planning) {
    List<@Nullable Header> headers = new ArrayList<>();
    List<Block> tops = new ArrayList<>(planning.outline().blocks());
    tops.removeIf(block -> block.role() != Block.Role.TOP);
    if (tops.size() != 1
        || tops.get(0).isPositional()
        || planning.tokens().split(planning.tokens().all(), ";").size() > 1) {
      return headers;
    }
    Block block = tops.get(0);
    boolean blanks =
        block.hasOuterJoins() || !block.hasOnly(Block.Clause.ORDER_BY, Block.Clause.PAGING);
    boolean merges =
        block.hasNaturalJoins() || block.items().stream().anyMatch(item -> !item.using().isEmpty());
    for (SelectItem output : block.outputs()) {
      List<Origin> origins = new ArrayList<>();
      for (FromItem item : block.items()) {
        List<Origin> selected = planning.origins().selected(item, output);
        if (output.isStar() && (merges || (selected == null && output.name() == null))) {
          return headers;
        }
        origins.addAll(selected == null ? Collections.emptyList() : selected);
      }
      if (output.isStar() && origins.isEmpty()) {
        return headers;
      } else if (output.isStar() || (origins.size() == 1 && !merges)) {
        origins.forEach(origin -> headers.add(header(origin, blanks, planning.dialect())));
      } else {
        headers.add(null);
      }
    }
    return headers;
  }

  private static @Nullable Header header(Origin origin, boolean blanks, Dialect dialect) {
    SourceTable table = Objects.requireNonNull(origin.item().table());
    Field field = table.fields().get(origin.field());
    return table.retypes(origin.field()) || origin.isComputed()
        ? new Header(new Field(field.name(), field.type(), blanks || field.nullable()), dialect)
        : null;
  }
}
