package io.dxtransform.plan;

import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Condition;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import io.dxtransform.table.Kind;
import java.util.Collections;

/** Whether a query is so simple that checking its plan against the catalog can be cheaper. */
public enum PlainRead {
  NO,
  /**
   * Columns of one table under simple conditions. It cannot fail on a row, whatever the row holds.
   */
  YES,
  /**
   * Such a query whose one condition is {@code key = 123} on an integer primary key. The number may
   * be sent as a parameter, since the source's plan is the same for every value.
   */
  BY_LITERAL_KEY;

  public static PlainRead of(Outline outline, Conditions conditions, Origins origins) {
    Block block = outline.blocks().size() == 1 ? outline.blocks().get(0) : null;
    if (block == null
        || !block.hasOnly(Block.Clause.PAGING)
        || block.items().size() != 1
        || !block.outputs().stream()
            .allMatch(output -> output.isPlainStar() || output.isColumn())) {
      return NO;
    }
    SourceTable table = block.items().get(0).table();
    Span where = block.span(Block.Clause.WHERE);
    Condition condition = where.isEmpty() ? null : conditions.whole(block, where);
    if (table == null
        || table.relation().nature() != Relation.Nature.TABLE
        || (condition == null && !where.isEmpty())) {
      return NO;
    }
    Tokens tokens = outline.tokens();
    Token literal = tokens.get(where.to() - 1);
    Origin key =
        condition != null
                && condition.columns().size() == 1
                && where.size() == condition.columns().get(0).span().size() + 2
            ? origins.in(block, condition.columns().get(0))
            : null;
    return key != null
            && key.kind() == Kind.LONG
            && table.relation().table().primaryKey().equals(Collections.singletonList(key.field()))
            && tokens.get(where.to() - 2).is("=")
            && literal.type() == Token.Type.NUMBER
            && tokens.slice(tokens.all()).stream()
                .allMatch(token -> (token.slot() != 0) == (token.origin() == literal.origin()))
        ? BY_LITERAL_KEY
        : YES;
  }
}
