package io.dxtransform.planner.stream;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Condition;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import io.dxtransform.table.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query that, under any plain subqueries, reads one protected table with safe conditions. */
final class SingleTableQuery {
  final Block top;
  final FromItem via;
  final FromItem base;
  final SourceTable table;
  final Sql where;

  private SingleTableQuery(Block top, FromItem base, Sql where) {
    this.top = top;
    this.via = top.items().get(0);
    this.base = base;
    this.table = Objects.requireNonNull(base.table());
    this.where = where;
  }

  /** Null if the statement is of any other shape. The top block may have the given clauses. */
  static @Nullable SingleTableQuery of(PlanningContext planning, Block.Clause... clauses) {
    Outline outline = planning.outline();
    Tokens tokens = planning.tokens();
    if (!tokens.get(0).is("SELECT") || tokens.split(tokens.all(), ";").size() != 1) {
      return null;
    }
    if (tokens.slice(tokens.all()).stream().anyMatch(token -> token.is("SQL_CALC_FOUND_ROWS"))) {
      // Only the source can keep that count for FOUND_ROWS().
      return null;
    }
    Block top = outline.blocks().get(0);
    Sql where = new Sql();
    Block block = top.hasOnly(clauses) && !top.outputs().isEmpty() ? top : null;
    for (int depth = 1; block != null && block.items().size() == 1; depth++) {
      FromItem item = block.items().get(0);
      Span condition = block.span(Block.Clause.WHERE);
      Condition safe = planning.conditions().whole(block, condition);
      Sql sql = safe == null ? null : safe.on(item, planning.origins(), planning.dialect());
      boolean alone = item.understood() && item.span().to() == block.span(Block.Clause.FROM).to();
      if (!alone
          || !planning.origins().columns(item).isPresent()
          || (sql == null && block.has(Block.Clause.WHERE))) {
        return null;
      } else if (sql != null) {
        where.and(sql);
      }
      if (item.isProtected()) {
        return depth == outline.blocks().size() && item.expansion() == null
            ? new SingleTableQuery(top, item, where)
            : null;
      }
      block = item.query();
      block = block != null && block.hasOnly() && fills(block, item, tokens) ? block : null;
    }
    return null;
  }

  /** Whether nothing else, such as a WITH, stands in a subquery's parentheses. */
  private static boolean fills(Block block, FromItem item, Tokens tokens) {
    return tokens.are(item.span().from(), "(", "SELECT") && !block.outputs().isEmpty();
  }

  /** The metadata of a field whose type or nullability a step gave, or null. */
  @Nullable ColumnMetadata column(int field) {
    Field copy = table.fields().get(field);
    if (table.retypes(field)) {
      return new ColumnMetadata(copy, true);
    }
    return copy.nullable() == table.relation().table().fields().get(field).nullable()
        ? null
        : new ColumnMetadata(copy, false);
  }
}
