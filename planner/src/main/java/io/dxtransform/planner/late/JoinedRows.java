package io.dxtransform.planner.late;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.lexer.Span;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Kind;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What a block's joins can do to the rows of one of its items. */
final class JoinedRows {
  private final QueryShapes shapes;

  JoinedRows(QueryShapes shapes) {
    this.shapes = shapes;
  }

  /** The fields that tell an item's rows apart, as the source and as Java compare them; or none. */
  static List<Integer> primaryKey(FromItem item) {
    SourceTable table = item.table();
    // A PostgreSQL table's key does not hold across the tables that inherit from it.
    if (table == null || (!table.relation().kin().isEmpty() && !item.only())) {
      return Collections.emptyList();
    }
    List<Integer> key = table.relation().table().primaryKey();
    boolean exact =
        key.stream()
            .map(table::storedType)
            .allMatch(
                type -> type.kind() == Kind.LONG || type.kind() == Kind.STRING || type.isUuid());
    return exact ? key : Collections.emptyList();
  }

  /** Whether an outer join can put NULLs in the place of an item's row. */
  static boolean mayBeMissing(FromItem item) {
    Block block = item.block();
    boolean afterLeftJoin =
        block.hasNestedJoins()
            ? block.hasOuterJoins() && block.items().get(0) != item
            : item.optional();
    return afterLeftJoin || precedesRightJoin(item);
  }

  private static boolean precedesRightJoin(FromItem item) {
    List<FromItem> items = item.block().items();
    return items.subList(items.indexOf(item) + 1, items.size()).stream()
        .anyMatch(FromItem::preserved);
  }

  /**
   * Whether a table is joined as in {@code LEFT JOIN c ON c.id = o.customer}. Without its one
   * matching row, the result has the same rows, with NULLs for its columns.
   */
  boolean isOptionalLookup(FromItem table) {
    Block block = table.block();
    List<FromItem> before = block.items().subList(0, block.items().indexOf(table));
    return table.optional()
        && !table.preserved()
        && !block.hasNestedJoins()
        && !precedesRightJoin(table)
        && findsByKey(table.on(), table, before);
  }

  /** Whether a row of an item can be in several rows of its block. */
  boolean mayRepeat(FromItem item) {
    Block block = item.block();
    Set<FromItem> fixed = new HashSet<>(Collections.singleton(item));
    block.items().stream().filter(Lineage::isParentheses).forEach(fixed::add);
    for (int before = 0; before != fixed.size(); ) {
      before = fixed.size();
      for (FromItem other : block.items()) {
        if (!fixed.contains(other) && isFixedBy(fixed, other, item)) {
          fixed.add(other);
        }
      }
    }
    return fixed.size() < block.items().size();
  }

  /** Whether one row each of the fixed items leaves at most one row of another. */
  private boolean isFixedBy(Set<FromItem> fixed, FromItem other, FromItem start) {
    Block block = other.block();
    for (FromItem joined : block.items()) {
      // The ON of an outer join restricts only the rows in which its optional side is there.
      boolean restricts =
          !block.hasOuterJoins()
              || (!block.hasNestedJoins()
                  && !joined.preserved()
                  && (joined == other || joined == start));
      if (restricts && findsByKey(joined.on(), other, fixed)) {
        return true;
      }
    }
    return findsByKey(block.span(Block.Clause.WHERE), other, fixed);
  }

  /** Whether a clause equates a table's key with a column of one of some other items. */
  private boolean findsByKey(Span clause, FromItem table, Collection<FromItem> others) {
    List<Integer> key = primaryKey(table);
    for (ExpressionShape part : shapes.parts(table.block(), clause)) {
      for (int side = 0; side < 2 && key.size() == 1 && part.is(ExpressionShape.EQUALITY); side++) {
        TracedColumn own = part.columns.get(side);
        TracedColumn given = part.columns.get(1 - side);
        if (own.via == table
            && own.field == key.get(0)
            && !own.table().changes(own.field)
            && others.contains(given.via)
            && compareAsKeys(own, given)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Under another type or collation, several keys may equal one value. */
  private static boolean compareAsKeys(TracedColumn key, TracedColumn given) {
    Kind kind = key.inCopy().type().kind();
    return given.item != null
        && kind == given.inCopy().type().kind()
        && (kind != Kind.STRING
            || (Objects.equals(key.inCopy().collation(), given.inCopy().collation())
                && key.inCopy().type().isPadded() == given.inCopy().type().isPadded()));
  }
}
