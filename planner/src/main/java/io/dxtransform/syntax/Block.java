package io.dxtransform.syntax;

import io.dxtransform.lexer.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One SELECT, or the table list and conditions of one write. The scanner fills it in. */
public final class Block {
  /** Where a block stands in its statement. */
  public enum Role {
    /** Its rows go to the client. */
    TOP,
    /** It is a subquery in FROM, or a WITH query. */
    TABLE,
    /** It is part of an expression, or lateral, so it may run for each row of another. */
    NESTED
  }

  /** The parts of a block. */
  public enum Clause {
    SELECT,
    FROM,
    WHERE,
    GROUP_BY,
    HAVING,
    WINDOW,
    ORDER_BY,
    /** LIMIT, OFFSET and FETCH. */
    PAGING,
    /** Anything else, such as FOR UPDATE, QUALIFY or a write's SET. */
    OTHER
  }

  final List<FromItem> items = new ArrayList<>();
  final Map<Clause, Span> clauses = new EnumMap<>(Clause.class);
  final List<SelectItem> outputs = new ArrayList<>();
  private final @Nullable Block parent;
  private final Role role;
  @Nullable FromItem holder;
  boolean writes;
  boolean combined;
  boolean modified;
  boolean distinct;
  boolean renamed;
  boolean existsQuery;
  boolean outerJoins;
  boolean naturalJoins;
  boolean nestedJoins;
  boolean hiddenNames;

  Block(@Nullable Block parent, Role role) {
    this.parent = parent;
    this.role = role;
  }

  public @Nullable Block parent() {
    return parent;
  }

  public Role role() {
    return role;
  }

  public List<FromItem> items() {
    return items;
  }

  public List<SelectItem> outputs() {
    return outputs;
  }

  /** A clause without its keywords, except that PAGING and OTHER keep theirs. */
  public Span span(Clause clause) {
    return clauses.getOrDefault(clause, Span.EMPTY);
  }

  public boolean has(Clause clause) {
    return clauses.containsKey(clause);
  }

  /** Whether it is a plain SELECT with no clauses beyond FROM, WHERE and these. */
  public boolean hasOnly(Clause... more) {
    return !distinct && hasOnlyOrIsDistinct(more);
  }

  /** The same, but it may be a SELECT DISTINCT. */
  public boolean hasOnlyOrIsDistinct(Clause... more) {
    Set<Clause> others = EnumSet.of(Clause.SELECT, Clause.FROM, Clause.WHERE);
    others.addAll(Arrays.asList(more));
    return !writes && !combined && !modified && others.containsAll(clauses.keySet());
  }

  /** If it is the only block of a subquery in FROM, that subquery's item; else null. */
  public @Nullable FromItem holder() {
    return holder;
  }

  /** Whether it starts with SELECT DISTINCT, and has no ON after that. */
  public boolean isDistinct() {
    return distinct;
  }

  public boolean writes() {
    return writes;
  }

  /** Whether its columns go by position: in a UNION, or under a list such as {@code t (a, b)}. */
  public boolean isPositional() {
    return combined || renamed;
  }

  /** Whether it is the query of an EXISTS, whose select list does not matter. */
  public boolean isExistsQuery() {
    return existsQuery;
  }

  public boolean hasOuterJoins() {
    return outerJoins;
  }

  public boolean hasNaturalJoins() {
    return naturalJoins;
  }

  public boolean hasNestedJoins() {
    return nestedJoins;
  }

  /** Whether an alias of a whole join hides the names of the tables in it. */
  public boolean hidesNames() {
    return hiddenNames;
  }
}
