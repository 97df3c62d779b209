package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import java.util.BitSet;
import java.util.Objects;

/**
 * Finds statements that go wrong if the source merges our subquery into them. A fence prevents the
 * merge: {@code (SELECT ...) t} becomes {@code (SELECT ... OFFSET 0 ROWS) t}.
 *
 * <pre>{@code
 * SELECT flag FROM t GROUP BY flag       MariaDB turns a BIT into an INTEGER
 * WHERE score IN (SELECT total FROM ...) H2 fails on a total that score's type cannot hold
 * }</pre>
 */
final class MergeFaults {
  private MergeFaults() {}

  /** Whether an item's subquery needs a fence for that reason. */
  static boolean needFence(PlanningContext planning, FromItem item, BitSet needed) {
    Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
    SourceTable table = Objects.requireNonNull(item.table());
    boolean losesType =
        !needed.stream()
            .allMatch(field -> rewriting.groupsUnfenced(table.fields().get(field).type()));
    return (losesType && mayGroup(planning))
        || (rewriting.seeksInAnyColumn() && seeksOutsideKey(planning, table));
  }

  private static boolean mayGroup(PlanningContext planning) {
    return planning.outline().blocks().stream()
        .anyMatch(block -> !block.hasOnly(Block.Clause.ORDER_BY, Block.Clause.PAGING));
  }

  /** Whether the statement has {@code column IN (SELECT ...)} for a column outside the key. */
  private static boolean seeksOutsideKey(PlanningContext planning, SourceTable table) {
    Tokens tokens = planning.tokens();
    for (DottedName name : planning.outline().names()) {
      int field = table.position(name.last().value());
      int next = name.span().to();
      if (field >= 0
          && !table.relation().table().primaryKey().contains(field)
          && (tokens.are(next, "IN", "(", "SELECT")
              || tokens.are(next, "=", "ANY", "(", "SELECT"))) {
        return true;
      }
    }
    return false;
  }
}
