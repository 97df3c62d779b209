package io.dxtransform.rewrite;

import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Planning;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Condition;
import io.dxtransform.syntax.FromItem;
import java.util.Collections;

/** The statement's own conditions that may as well be tested on a protected table's raw rows. */
final class Narrowing {
  private final Planning planning;
  private final Sql where = new Sql();

  private Narrowing(Planning planning) {
    this.planning = planning;
  }

  /** A WHERE clause on the table's unchanged columns; empty if there is none. */
  static Sql of(Planning planning, FromItem table) {
    Narrowing narrowing = new Narrowing(planning);
    FromItem via = table;
    while (via != null && planning.origins().columns(via).isPresent()) {
      narrowing.collect(via);
      via = via.block().holder();
    }
    return narrowing.where;
  }

  private void collect(FromItem via) {
    Block block = via.block();
    for (Condition condition :
        planning.conditions().safeParts(block, block.span(Block.Clause.WHERE))) {
      // Dropping a row from an outer join makes a row of NULLs, which IS NULL would let through.
      if (!(block.hasOuterJoins() && condition.testsNull())) {
        add(condition, via);
      }
    }
    boolean seen = false;
    for (FromItem joined :
        block.hasNestedJoins() ? Collections.<FromItem>emptyList() : block.items()) {
      seen |= joined == via;
      boolean filters =
          joined == via
              ? !via.preserved()
              : seen && joined.group() == via.group() && !block.hasOuterJoins();
      for (Condition condition :
          planning.conditions().safeParts(block, filters ? joined.on() : Span.EMPTY)) {
        add(condition, via);
      }
    }
  }

  private void add(Condition condition, FromItem via) {
    Sql sql = condition.on(via, planning.origins(), planning.dialect());
    if (sql != null) {
      where.and(sql);
    }
  }
}
