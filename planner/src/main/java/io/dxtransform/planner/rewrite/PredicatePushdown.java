package io.dxtransform.planner.rewrite;

import io.dxtransform.catalog.Relation;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.planner.reduction.StageReducer;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Condition;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Origins;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Copies into the scan of a protected table those of the statement's conditions that give the same
 * on raw rows: the simple ones on unchanged columns. With a step on {@code email}:
 *
 * <pre>{@code
 * SELECT ... FROM accounts a JOIN orders o ON o.id = a.id
 * WHERE a.id > 3 AND a.email = 'x' AND o.total > 100
 *
 * SELECT id, email FROM accounts
 * WHERE id > 3 AND id IN (SELECT id FROM orders WHERE total > 100)
 * }</pre>
 */
final class PredicatePushdown {
  /** How many joins away a condition may be. */
  private static final int MOST_JOINS = 2;

  private static final int MOST_PARTNERS = 8;

  /** What any version of any of the real drivers can bind in one statement. */
  private static final int MOST_PARAMETERS = Short.MAX_VALUE;

  private final PlanningContext planning;
  private final Origins origins;
  private final Set<FromItem> visited = new HashSet<>();
  private boolean repeats;
  private long spareParameters = Long.MAX_VALUE;

  private PredicatePushdown(PlanningContext planning) {
    this.planning = planning;
    this.origins = planning.origins();
  }

  /** A WHERE clause on the table's unchanged columns; empty if there is none. */
  static Sql of(PlanningContext planning, FromItem table) {
    return new PredicatePushdown(planning).where(table, 0);
  }

  /** The same for use inside the statement, which must then bind each parameter once more. */
  static Sql repeated(PlanningContext planning, FromItem table) {
    Tokens tokens = planning.tokens();
    long tables = planning.outline().items().stream().filter(FromItem::isProtected).count();
    PredicatePushdown pushdown = new PredicatePushdown(planning);
    pushdown.repeats = true;
    pushdown.spareParameters =
        Math.max(0, MOST_PARAMETERS - parameters(tokens.slice(tokens.all()))) / tables;
    return pushdown.where(table, 0);
  }

  private static long parameters(List<Token> tokens) {
    return tokens.stream().filter(token -> token.type() == Token.Type.PARAMETER).count();
  }

  /** As {@link #of}, with an {@code IN (SELECT ...)} for each joined table that has conditions. */
  static Sql withJoins(PlanningContext planning, FromItem table) {
    return new PredicatePushdown(planning).where(table, MOST_JOINS);
  }

  /** Gives a reducer the simple conditions on the table's rows that {@link #of} leaves out. */
  static void addOthers(PlanningContext planning, FromItem table, StageReducer reducer)
      throws SQLException {
    PredicatePushdown pushdown = new PredicatePushdown(planning);
    for (FromItem item : pushdown.carriers(table)) {
      for (Condition condition : pushdown.conditionsThatFilter(item)) {
        if (condition.on(item, pushdown.origins, planning.dialect()) == null) {
          reducer.addCondition(item, condition);
        }
      }
    }
  }

  /** The table, and then each subquery that hands on its rows as they are. */
  private List<FromItem> carriers(FromItem table) {
    List<FromItem> items = new ArrayList<>();
    for (FromItem item = table;
        item != null && !planning.overloadsBuiltIns() && origins.columns(item).isPresent();
        item = item.block().holder()) {
      items.add(item);
    }
    return items;
  }

  private Sql where(FromItem table, int joinsLeft) {
    visited.add(table);
    Sql where = new Sql();
    for (FromItem item : carriers(table)) {
      for (Condition condition : conditionsThatFilter(item)) {
        Sql own = condition.on(item, origins, planning.dialect());
        if (own != null
            && parameters(own.tokens()) <= spareParameters
            && !(repeats && testsLob(item, condition))) {
          spareParameters -= parameters(own.tokens());
          where.and(own);
        } else if (joinsLeft > 0 && condition.equatesColumns()) {
          addSemiJoin(
              where, item, condition.columns().get(0), condition.columns().get(1), joinsLeft);
          addSemiJoin(
              where, item, condition.columns().get(1), condition.columns().get(0), joinsLeft);
        }
      }
      for (DottedName shared :
          joinsLeft > 0 ? usingColumns(item) : Collections.<DottedName>emptyList()) {
        addSemiJoin(where, item, shared, shared, joinsLeft);
      }
    }
    return where;
  }

  /** No index could serve it, and H2 cannot read its own text for such a subquery's condition. */
  private boolean testsLob(FromItem item, Condition condition) {
    return condition.columns().stream()
        .map(column -> Objects.requireNonNull(origins.in(item, column)).type().jdbcType())
        .anyMatch(type -> type == Types.BLOB || type == Types.CLOB);
  }

  /** The conditions of an item's block that a row of the item must meet to count at all. */
  private List<Condition> conditionsThatFilter(FromItem item) {
    Block block = item.block();
    List<Condition> found =
        new ArrayList<>(planning.conditions().safeParts(block, block.span(Block.Clause.WHERE)));
    // Dropping a row from an outer join makes a row of NULLs, which IS NULL would let through.
    found.removeIf(condition -> block.hasOuterJoins() && condition.testsNull());
    boolean seen = false;
    for (FromItem joined : block.items()) {
      seen |= joined == item;
      if (seen && filters(joined, item)) {
        found.addAll(planning.conditions().safeParts(block, joined.on()));
      }
    }
    return found;
  }

  /** Whether the join condition of an item, which is this one or follows it, drops its rows. */
  private static boolean filters(FromItem joined, FromItem item) {
    Block block = item.block();
    return !block.hasNestedJoins()
        && (joined == item
            ? !item.preserved()
            : joined.group() == item.group() && !block.hasOuterJoins());
  }

  /** The columns of USING, in a join of two items. */
  private List<DottedName> usingColumns(FromItem item) {
    List<FromItem> items = item.block().items();
    List<DottedName> shared = new ArrayList<>();
    Span using =
        items.size() == 2 && filters(items.get(1), item) ? items.get(1).using() : Span.EMPTY;
    for (int at = using.from(); at < using.to(); at++) {
      DottedName column = DottedName.at(planning.tokens(), at);
      if (column != null) {
        shared.add(column);
      }
    }
    return shared;
  }

  private void addSemiJoin(
      Sql where, FromItem item, DottedName ours, DottedName theirs, int joinsLeft) {
    Origin own = origins.in(item, ours);
    // A name that two items have could be either's, or the merged column of a USING.
    List<Origin> partners = new ArrayList<>();
    for (FromItem other : item.block().items()) {
      Origin origin = other == item && ours == theirs ? null : origins.in(other, theirs);
      if (origin != null) {
        partners.add(origin);
      } else if (theirs.qualifier() == null && !origins.columns(other).isPresent()) {
        return;
      }
    }
    Origin partner = partners.size() == 1 ? partners.get(0) : null;
    if (own == null
        || partner == null
        || visited.size() > MOST_PARTNERS
        || visited.contains(partner.item())
        || !joinable(item.block(), own, partner)) {
      return;
    }
    Sql partnerWhere = where(partner.item(), joinsLeft - 1);
    if (!partnerWhere.isEmpty()) {
      Dialect dialect = planning.dialect();
      Sql keys =
          new Sql()
              .add(
                  dialect.quote(own.fieldName())
                      + " IN (SELECT "
                      + dialect.quote(partner.fieldName()));
      where.and(keys.add(planning.from(partner.item(), "")).add(partnerWhere).add(")"));
    }
  }

  /** The partner is read once more, so it must give the same rows both times. */
  private static boolean joinable(Block block, Origin own, Origin partner) {
    FromItem item = partner.item();
    // An ON sees only some of three items, so a name there may be an outer query's.
    boolean surelyLocal = block.role() != Block.Role.NESTED || block.items().size() < 3;
    return surelyLocal
        && !own.isChanged()
        && !partner.isChanged()
        && Conditions.comparable(own.kind(), partner.kind())
        && item.extras().isEmpty()
        && item.understood()
        && Objects.requireNonNull(item.table()).relation().nature() == Relation.Nature.TABLE;
  }
}
