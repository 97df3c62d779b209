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
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Grouping by a table's primary key lets a query use its other columns, but a subquery has no key.
 * Grouping by those columns too gives the same groups.
 */
final class KeyGrouping {
  private KeyGrouping() {}

  /** Adds the item's other columns to the GROUP BY of its block, if that has its key. */
  static void keep(Planning planning, FromItem item, BitSet needed, String alias, Edits edits)
      throws SQLException {
    SourceTable table = Objects.requireNonNull(item.table());
    Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
    Map<Integer, String> regrouped = new HashMap<>();
    for (int field : dependent(planning, item, needed).stream().toArray()) {
      String column = alias + "." + planning.dialect().quote(table.fields().get(field).name());
      if (!rewriting.groups(table.fields().get(field).type())) {
        column = "CAST(" + column + " AS text)";
        regrouped.put(
            field, "CAST(" + column + " AS " + table.fields().get(field).type().sourceName() + ")");
      }
      edits.insert(item.block().span(Block.Clause.GROUP_BY).to(), ", " + column);
    }
    if (!regrouped.isEmpty()) {
      select(planning, item, alias, regrouped, edits);
    }
  }

  /** A type without equality, such as json, is grouped as text and selected from that. */
  private static void select(
      Planning planning, FromItem item, String alias, Map<Integer, String> regrouped, Edits edits)
      throws SQLException {
    Tokens tokens = planning.tokens();
    for (SelectItem output : item.block().outputs()) {
      List<Origin> star = output.isStar() ? planning.origins().selected(item, output) : null;
      if (star != null && (output.name() != null || item.block().items().size() == 1)) {
        edits.replace(
            output.span(),
            star.stream()
                .map(
                    origin ->
                        regrouped.getOrDefault(
                            origin.field(), alias + "." + planning.dialect().quote(origin.name())))
                .collect(Collectors.joining(", ")));
      }
      for (int at = output.span().from(); at < output.expression().to(); at++) {
        DottedName column =
            planning.outline().owner(at) == item.block() ? DottedName.column(tokens, at) : null;
        Origin origin = column == null ? null : planning.origins().in(item, column);
        if (column != null && origin != null && regrouped.containsKey(origin.field())) {
          edits.replace(column.span(), Objects.requireNonNull(regrouped.get(origin.field())));
        }
        at = column == null ? at : column.span().to() - 1;
      }
    }
  }

  private static BitSet dependent(Planning planning, FromItem item, BitSet needed) {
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
      more.or(needed);
      more.andNot(grouped);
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
