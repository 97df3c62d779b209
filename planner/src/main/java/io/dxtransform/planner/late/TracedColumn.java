package io.dxtransform.planner.late;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.syntax.FromItem;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of a FROM item, and the table's field that it hands on, if it does. In {@code FROM
 * (SELECT name AS n FROM t) x}, the column {@code n} comes via {@code x} from the field {@code
 * name} of {@code t}.
 */
final class TracedColumn {
  final FromItem via;

  /** Empty if the source makes a name up. */
  final String name;

  /** The table's item; null if a subquery computes the column. */
  final @Nullable FromItem item;

  final int field;

  TracedColumn(FromItem via, String name, @Nullable FromItem item, int field) {
    this.via = via;
    this.name = name;
    this.item = item;
    this.field = field;
  }

  /** The table of a column that has one. */
  SourceTable table() {
    return Objects.requireNonNull(Objects.requireNonNull(item).table());
  }

  /** Its type and collation in the transformed copy. */
  SubqueryColumn inCopy() {
    return table().subqueryColumn(field);
  }

  /** Its type and collation in the source. */
  SubqueryColumn stored() {
    return new SubqueryColumn(table().relation().table().fields().get(field), inCopy().collation());
  }
}
