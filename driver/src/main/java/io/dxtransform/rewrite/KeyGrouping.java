package io.dxtransform.rewrite;

import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.Planning;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Grouping by a table's primary key lets a query use its other columns, but a subquery has no key.
 * Grouping by those columns too gives the same groups.
 */
final class KeyGrouping {
  private KeyGrouping() {}

  /** The fields to add to the GROUP BY of an item's block. */
  static BitSet of(Planning planning, FromItem item, BitSet needed) {
    SourceTable table = Objects.requireNonNull(item.table());
    List<Integer> key = table.relation().table().primaryKey();
    Tokens tokens = planning.tokens();
    Span groupBy = item.block().span(Block.Clause.GROUP_BY);
    BitSet grouped = new BitSet();
    for (Span part : tokens.split(groupBy, ",")) {
      Origin origin = origin(planning, item, part);
      if (origin != null && !origin.isChanged()) {
        grouped.set(origin.field());
      }
    }
    BitSet more = new BitSet();
    if (planning.dialect().has(Trait.KEY_GROUPING)
        && !key.isEmpty()
        && key.stream().allMatch(grouped::get)
        && !tokens.are(groupBy.to() - 2, "WITH", "ROLLUP")) {
      Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
      needed.stream()
          .filter(
              field -> !grouped.get(field) && rewriting.groups(table.fields().get(field).type()))
          .forEach(more::set);
    }
    return more;
  }

  /** The item's column that a part of GROUP BY is: by name, by position or by its label. */
  private static @Nullable Origin origin(Planning planning, FromItem item, Span part) {
    Tokens tokens = planning.tokens();
    if (tokens.get(part.from()).is("(") && tokens.after(part.from()) == part.to()) {
      return origin(planning, item, new Span(part.from() + 1, part.to() - 1));
    }
    DottedName column = DottedName.column(tokens, part.from());
    if (column != null
        && column.span().to() == part.to()
        && planning.origins().in(item.block(), column) != null) {
      return planning.origins().in(item, column);
    }
    Token token = tokens.get(part.from());
    int position = 0;
    for (SelectItem output :
        part.size() == 1 ? item.block().outputs() : Collections.<SelectItem>emptyList()) {
      List<Origin> selected = planning.origins().selected(item, output);
      boolean ownStar =
          selected != null && (output.name() != null || item.block().items().size() == 1);
      if (output.isStar() && !ownStar) {
        return null;
      }
      position += selected == null ? 1 : 0;
      for (Origin origin : selected == null ? Collections.<Origin>emptyList() : selected) {
        boolean named = token.isName() && planning.origins().same(origin.name(), token.value());
        if (String.valueOf(++position).equals(token.text()) || named) {
          return origin;
        }
      }
    }
    return null;
  }
}
