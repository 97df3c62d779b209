package io.dxtransform.planner.rewrite;

import io.dxtransform.catalog.Relation;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Condition;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Origins;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The statement's own conditions that may as well be tested on a protected table's raw rows. */
final class PredicatePushdown {
  /** How many joins away a condition may be, and how many tables we ask in all. */
  private static final int MOST_HOPS = 2;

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
    PredicatePushdown narrowing = new PredicatePushdown(planning);
    narrowing.repeats = true;
    narrowing.spareParameters =
        Math.max(0, MOST_PARAMETERS - parameters(tokens.slice(tokens.all()))) / tables;
    return narrowing.where(table, 0);
  }

  private static long parameters(List<Token> tokens) {
    return tokens.stream().filter(token -> token.type() == Token.Type.PARAMETER).count();
  }

  /**
   * As {@link #of}, and it also asks for a match among the narrowed rows of tables joined to this
   * one.
   */
  static Sql withJoins(PlanningContext planning, FromItem table) {
    return new PredicatePushdown(planning).where(table, MOST_HOPS);
  }

  private Sql where(FromItem table, int hops) {
    visited.add(table);
    Sql where = new Sql();
    for (FromItem via = table;
        via != null && !planning.overloadsBuiltIns() && origins.columns(via).isPresent();
        via = via.block().holder()) {
      for (Condition condition : filtering(via)) {
        Sql own = condition.on(via, origins, planning.dialect());
        if (own != null
            && parameters(own.tokens()) <= spareParameters
            && !(repeats && testsLob(via, condition))) {
          spareParameters -= parameters(own.tokens());
          where.and(own);
        } else if (hops > 0 && condition.equatesColumns()) {
          match(where, via, condition.columns().get(0), condition.columns().get(1), hops);
          match(where, via, condition.columns().get(1), condition.columns().get(0), hops);
        }
      }
      for (DottedName shared :
          hops > 0 ? sharedWithOneOther(via) : Collections.<DottedName>emptyList()) {
        match(where, via, shared, shared, hops);
      }
    }
    return where;
  }

  /** No index could serve it, and H2 cannot read its own text for such a subquery's condition. */
  private boolean testsLob(FromItem via, Condition condition) {
    return condition.columns().stream()
        .map(column -> Objects.requireNonNull(origins.in(via, column)).type().jdbcType())
        .anyMatch(type -> type == Types.BLOB || type == Types.CLOB);
  }

  /** The conditions of an item's block that a row of the item must meet to count at all. */
  private List<Condition> filtering(FromItem via) {
    Block block = via.block();
    List<Condition> found =
        new ArrayList<>(planning.conditions().safeParts(block, block.span(Block.Clause.WHERE)));
    // Dropping a row from an outer join makes a row of NULLs, which IS NULL would let through.
    found.removeIf(condition -> block.hasOuterJoins() && condition.testsNull());
    boolean seen = false;
    for (FromItem joined : block.items()) {
      seen |= joined == via;
      if (seen && filters(joined, via)) {
        found.addAll(planning.conditions().safeParts(block, joined.on()));
      }
    }
    return found;
  }

  /** Whether the join condition of an item, which is this one or follows it, drops its rows. */
  private static boolean filters(FromItem joined, FromItem via) {
    Block block = via.block();
    return !block.hasNestedJoins()
        && (joined == via
            ? !via.preserved()
            : joined.group() == via.group() && !block.hasOuterJoins());
  }

  /** The columns of USING, in a join of two items. */
  private List<DottedName> sharedWithOneOther(FromItem via) {
    List<FromItem> items = via.block().items();
    List<DottedName> shared = new ArrayList<>();
    Span using =
        items.size() == 2 && filters(items.get(1), via) ? items.get(1).using() : Span.EMPTY;
    for (int at = using.from(); at < using.to(); at++) {
      DottedName column = DottedName.at(planning.tokens(), at);
      if (column != null) {
        shared.add(column);
      }
    }
    return shared;
  }

  private void match(Sql where, FromItem via, DottedName ours, DottedName theirs, int hops) {
    Origin own = origins.in(via, ours);
    // A name that two items have could be either's, or the merged column of a USING.
    List<Origin> partners = new ArrayList<>();
    for (FromItem other : via.block().items()) {
      Origin origin = other == via && ours == theirs ? null : origins.in(other, theirs);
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
        || !joinable(via.block(), own, partner)) {
      return;
    }
    Sql narrowed = where(partner.item(), hops - 1);
    if (!narrowed.isEmpty()) {
      Dialect dialect = planning.dialect();
      Sql keys =
          new Sql()
              .add(
                  dialect.quote(own.fieldName())
                      + " IN (SELECT "
                      + dialect.quote(partner.fieldName()));
      where.and(keys.add(planning.from(partner.item(), "")).add(narrowed).add(")"));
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
