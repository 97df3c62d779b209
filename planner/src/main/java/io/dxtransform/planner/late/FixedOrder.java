package io.dxtransform.planner.late;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives a result an order that owes nothing to raw values. A source that groups or joins on them
 * may sort or hash them, and its rows would then come in an order that tells of them. So ORDER BY
 * is extended until no two rows tie:
 *
 * <pre>{@code
 * SELECT email, count(*) FROM c GROUP BY email ORDER BY 2      ... ORDER BY 2, MIN(c.id)
 * SELECT c.city, count(*) FROM c JOIN o ON ... GROUP BY 1      ... ORDER BY c.city
 * SELECT o.total FROM c JOIN o ON o.email = c.email            ... ORDER BY c.id, o.id
 * }</pre>
 */
final class FixedOrder {
  private final Rewriting rewriting;
  private final QueryShapes shapes;
  private final LateEdits edits;
  private final Predicate<TracedColumn> isRaw;

  FixedOrder(
      Rewriting rewriting, QueryShapes shapes, LateEdits edits, Predicate<TracedColumn> isRaw) {
    this.rewriting = rewriting;
    this.shapes = shapes;
    this.edits = edits;
    this.isRaw = isRaw;
  }

  /** Extends the ORDER BY of a plain statement, and returns whether that could be done. */
  boolean impose(Block top, List<Block> blocks) throws SQLException {
    for (Block block : blocks) {
      boolean sorts = block.has(Block.Clause.ORDER_BY);
      for (TracedColumn key :
          shapes.groups(block) ? keys(block) : Collections.<TracedColumn>emptyList()) {
        boolean declines =
            isRaw.test(key)
                ? block == top && !sorts && !block.isDistinct() && rewriting.sortsGroups()
                : key.item != null && rewriting.showsRowOrder(key.inCopy());
        if (declines) {
          return false;
        }
      }
      if (sorts && block != top) {
        // Clients count on a subquery's order, which ours would replace.
        return false;
      }
    }
    List<String> keys = identity(top);
    if (keys != null && !keys.isEmpty()) {
      edits.insert(
          Lineage.end(top, Block.Clause.ORDER_BY),
          (top.has(Block.Clause.ORDER_BY) ? ", " : " ORDER BY ") + String.join(", ", keys));
    }
    return keys != null;
  }

  private List<TracedColumn> keys(Block block) {
    return Objects.requireNonNull(shapes.groupKeys(block));
  }

  /** Expressions in which any two rows of a block differ, or null if we know none. */
  private @Nullable List<String> identity(Block block) throws SQLException {
    List<String> all = new ArrayList<>();
    if (shapes.groups(block)) {
      for (TracedColumn key : keys(block)) {
        String value = isRaw.test(key) ? firstRowOfGroup(block, key) : edits.reference(key);
        if (value == null) {
          return null;
        }
        all.add(value);
      }
      return all;
    }
    for (FromItem item : block.items()) {
      Block query = shapes.lineage.queryOf(item);
      List<String> inner = query == null ? null : identity(query);
      if (query != null && inner != null) {
        inner.forEach(value -> all.add(edits.handOn(query, value)));
      } else if (!visibleKey(item).isEmpty()) {
        visibleKey(item).forEach(field -> all.add(edits.reference(item, field)));
      } else if (!Lineage.isParentheses(item)) {
        return null;
      }
    }
    return all;
  }

  /**
   * Groups with different values of a column share no row of its table, so their least keys differ.
   */
  private @Nullable String firstRowOfGroup(Block block, TracedColumn column) throws SQLException {
    FromItem table = Objects.requireNonNull(column.item);
    List<Integer> key = visibleKey(table);
    if (key.size() != 1) {
      return null;
    }
    String value = edits.reference(table, key.get(0));
    FieldType type = column.table().storedType(key.get(0));
    // PostgreSQL has no MIN of a UUID, but has one of the text that a stage would fetch.
    return edits.lift(table, type.isUuid() ? rewriting.fetch(value, type) : value, block);
  }

  /** The order of any other key would be a secret too. */
  private static List<Integer> visibleKey(FromItem item) {
    SourceTable table = item.table();
    List<Integer> key = JoinedRows.primaryKey(item);
    return table != null
            && key.stream().allMatch(field -> table.visible().get(field) && !table.changes(field))
        ? key
        : Collections.emptyList();
  }
}
