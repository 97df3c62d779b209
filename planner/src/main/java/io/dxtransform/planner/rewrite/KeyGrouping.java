package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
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
 *
 * <pre>
 * SELECT id, name FROM customers GROUP BY id, ROLLUP (status)
 * SELECT id, name FROM (...) customers GROUP BY id, ROLLUP (status), customers.name
 * </pre>
 */
final class KeyGrouping {
  private KeyGrouping() {}

  /** Adds the item's other columns, and its row if used, to a GROUP BY that has its key. */
  static void keep(
      PlanningContext planning,
      FromItem item,
      BitSet needed,
      boolean wholeRow,
      String alias,
      Edits edits)
      throws SQLException {
    SourceTable table = Objects.requireNonNull(item.table());
    Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
    Map<Integer, String> regrouped = new HashMap<>();
    BitSet dependent = dependent(planning, item, needed);
    for (int field : dependent.stream().toArray()) {
      String column = alias + "." + table.quotedName(field);
      if (!rewriting.groups(table.fields().get(field).type())) {
        column = "CAST(" + column + " AS text)";
        regrouped.put(
            field, "CAST(" + column + " AS " + table.fields().get(field).type().sourceName() + ")");
      }
      edits.insert(item.block().span(Block.Clause.GROUP_BY).to(), ", " + column);
    }
    if (!regrouped.isEmpty()) {
      select(planning, item, alias, regrouped, edits);
    } else if (wholeRow && !dependent.isEmpty()) {
      edits.insert(item.block().span(Block.Clause.GROUP_BY).to(), ", " + alias + ".*");
    }
  }

  /** A type without equality, such as json, is grouped as text and selected from that. */
  private static void select(
      PlanningContext planning,
      FromItem item,
      String alias,
      Map<Integer, String> regrouped,
      Edits edits)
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

  private static BitSet dependent(PlanningContext planning, FromItem item, BitSet needed) {
    SourceTable table = Objects.requireNonNull(item.table());
    List<Integer> key = table.relation().table().primaryKey();
    Tokens tokens = planning.tokens();
    Span groupBy = item.block().span(Block.Clause.GROUP_BY);
    boolean quantified = tokens.get(groupBy.from()).keyword().matches("ALL|DISTINCT");
    Span list = new Span(groupBy.from() + (quantified ? 1 : 0), groupBy.to());
    BitSet named = new BitSet();
    BitSet inAllSets = inEverySet(planning, item, list, named);
    BitSet more = new BitSet();
    if (planning.dialect().has(Trait.KEY_GROUPING)
        && !key.isEmpty()
        && key.stream().allMatch(field -> inAllSets.get(field) && !table.changes(field))
        && !tokens.are(groupBy.to() - 2, "WITH", "ROLLUP")) {
      more.or(needed);
      // A column of only some grouping sets must stay NULL in the others.
      more.andNot(named);
    }
    return more;
  }

  /** The item's columns that all grouping sets of a list have. It notes those that any has. */
  private static BitSet inEverySet(
      PlanningContext planning, FromItem item, Span list, BitSet named) {
    BitSet inAllSets = new BitSet();
    for (Span part : planning.tokens().split(list, ",")) {
      inAllSets.or(inEverySetOfPart(planning, item, part, named));
    }
    return inAllSets;
  }

  private static BitSet inEverySetOfPart(
      PlanningContext planning, FromItem item, Span part, BitSet named) {
    Tokens tokens = planning.tokens();
    int open = tokens.partner(part.to() - 1);
    Span inside = new Span(open + 1, part.to() - 1);
    String words =
        open >= part.from() && open < part.to() - 1 ? keywords(tokens, part.from(), open) : "?";
    BitSet inAllSets = new BitSet();
    if (words.isEmpty()) {
      return inEverySet(planning, item, inside, named);
    } else if (words.equals("ROLLUP") || words.equals("CUBE")) {
      // One of their sets is empty.
      inEverySet(planning, item, inside, named);
    } else if (words.equals("GROUPING SETS")) {
      inAllSets.set(0, Objects.requireNonNull(item.table()).fields().size());
      for (Span set : tokens.split(inside, ",")) {
        inAllSets.and(inEverySetOfPart(planning, item, set, named));
      }
    } else {
      Origin origin = origin(planning, item, part);
      if (origin != null) {
        inAllSets.set(origin.field());
        named.set(origin.field());
      }
    }
    return inAllSets;
  }

  private static String keywords(Tokens tokens, int from, int to) {
    return tokens.slice(from, to).stream()
        .map(token -> token.keyword().isEmpty() ? "?" : token.keyword())
        .collect(Collectors.joining(" "));
  }

  /** The item's column that a part of GROUP BY is: by name, by position or by its label. */
  private static @Nullable Origin origin(PlanningContext planning, FromItem item, Span part) {
    Tokens tokens = planning.tokens();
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
