package io.dxtransform.syntax;

import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table, subquery or function in a FROM clause. The scanner fills it in. */
public final class FromItem {
  private final Block block;
  final List<Span> extras = new ArrayList<>();
  @Nullable DottedName name;
  @Nullable Token alias;
  @Nullable Block query;
  @Nullable DottedName cte;
  @Nullable Block cteQuery;

  /** The block that names the columns of its subquery or WITH query. */
  @Nullable Block namingBlock;

  Span cteColumns = Span.EMPTY;
  Span span = Span.EMPTY;
  Span aliasColumns = Span.EMPTY;
  Span on = Span.EMPTY;
  Span using = Span.EMPTY;
  boolean only;
  boolean understood = true;
  boolean preserved;
  boolean optional;
  int group;
  private @Nullable SourceTable table;
  private @Nullable List<Token> expansion;
  private @Nullable SourceCondition condition;
  private final Map<Integer, String> computed = new HashMap<>(0);

  FromItem(Block block) {
    this.block = block;
  }

  public Block block() {
    return block;
  }

  /** The name of a table, view or WITH query; null for any other item. */
  public @Nullable DottedName name() {
    return name;
  }

  /** Where the WITH query that it names is declared, or null. */
  public @Nullable DottedName cte() {
    return cte;
  }

  public @Nullable Token alias() {
    return alias;
  }

  /** The name by which columns refer to it, or null if it has none. */
  public @Nullable Token exposedName() {
    return alias != null ? alias : name != null ? name.last() : null;
  }

  /** The one block of a subquery, or null. */
  public @Nullable Block query() {
    return query;
  }

  /** The one block of the WITH query that it names, or null. */
  public @Nullable Block cteQuery() {
    return cteQuery;
  }

  /** All of its tokens, up to its join condition. */
  public Span span() {
    return span;
  }

  /** The names after its alias, with their parentheses. */
  public Span aliasColumns() {
    return aliasColumns;
  }

  /** The clauses that belong to the table itself: PARTITION, index hints and TABLESAMPLE. */
  public List<Span> extras() {
    return extras;
  }

  public Span on() {
    return on;
  }

  public Span using() {
    return using;
  }

  /** Whether ONLY leaves its children out. */
  public boolean only() {
    return only;
  }

  /** Whether the scanner knew every token that follows the name. */
  public boolean understood() {
    return understood;
  }

  /** Whether a RIGHT or FULL join keeps its rows whatever its ON says. */
  public boolean preserved() {
    return preserved;
  }

  /** Whether a LEFT or FULL join keeps the rows before it whatever its ON says. */
  public boolean optional() {
    return optional;
  }

  /** Equal for the items that JOINs connect between two commas. */
  public int group() {
    return group;
  }

  /** The relation that its name means, once that has been looked up. */
  public @Nullable SourceTable table() {
    return table;
  }

  public void resolveTo(SourceTable found) {
    table = found;
  }

  public boolean isProtected() {
    return table != null && table.isProtected();
  }

  /** For a view with a chain of its own over protected tables, its query; otherwise null. */
  public @Nullable List<Token> expansion() {
    return expansion;
  }

  public void expandTo(List<Token> query) {
    expansion = query;
  }

  /** Its table's {@code dx_where}, which every query of the raw rows must have; or null. */
  public @Nullable SourceCondition condition() {
    return condition;
  }

  public void restrictTo(SourceCondition rows) {
    condition = rows;
  }

  /** The expressions of the generated fields that are computed from the transformed row. */
  public Map<Integer, String> computed() {
    return computed;
  }
}
