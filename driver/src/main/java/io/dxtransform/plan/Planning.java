package io.dxtransform.plan;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.guard.CheckedStatement;
import io.dxtransform.guard.Guard;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.scan.TableScan;
import io.dxtransform.source.Source;
import io.dxtransform.source.SourceCondition;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement that reaches a protected table, with what every route needs to plan it. */
public final class Planning {
  private final Source source;
  private final Outline outline;
  private final Origins origins;
  private final Conditions conditions;
  private final Parameters parameters;
  private final Guard guard;
  private final CheckedStatement cleared;
  private final boolean pushdown;

  public Planning(
      Source source,
      Guard guard,
      CheckedStatement cleared,
      Parameters parameters,
      boolean pushdown) {
    this(
        source,
        guard,
        cleared,
        cleared.outline(),
        parameters,
        pushdown && !cleared.overloadsOwnSql());
  }

  private Planning(
      Source source,
      Guard guard,
      CheckedStatement cleared,
      Outline outline,
      Parameters parameters,
      boolean pushdown) {
    this.source = source;
    this.guard = guard;
    this.cleared = cleared;
    this.outline = outline;
    this.parameters = parameters;
    this.pushdown = pushdown;
    this.origins = new Origins(source.dialect());
    this.conditions =
        new Conditions(
            outline.tokens(),
            source.dialect(),
            origins,
            parameters::operand,
            cleared.runsUserCode(),
            cleared.overloadsBuiltIns());
  }

  /**
   * The planning of a query on the rows that a view's own chain takes.
   *
   * @param where its WHERE clause, to which the view's {@code dx_where} is added
   * @param end what follows that clause
   */
  public Planning overExpansion(String list, FromItem view, Sql where, String end)
      throws SQLException {
    Sql query =
        new Sql()
            .add("SELECT " + list + " FROM (")
            .add(Objects.requireNonNull(view.expansion()))
            .add(") " + SourceCondition.ALIAS)
            .add(new Sql().add(where).and(condition(view)))
            .add(end);
    List<Token> tokens = new ArrayList<>();
    boolean afterOurs = false;
    for (Token token : query.tokens()) {
      boolean ours = token.type() == Token.Type.OURS;
      tokens.addAll(
          ours
              ? Lexer.read(" " + token.text(), dialect(), false)
              : Collections.singleton(afterOurs ? token.withLead(" ") : token));
      afterOurs = ours;
    }
    return new Planning(
        source, guard, cleared, guard.expandOwn(new Tokens(tokens)), parameters, pushdown);
  }

  /**
   * An item's {@code dx_where}, for a query that calls it {@link SourceCondition#ALIAS}; or null.
   */
  public static @Nullable String condition(FromItem item) {
    SourceCondition condition = item.condition();
    return condition == null ? null : condition.sql();
  }

  /** What a scan calls an item's table; empty if it goes by its own name. */
  public static String alias(FromItem item) {
    // With the user's alias, the source rejects one that it would have rejected.
    Token alias = item.alias();
    return item.condition() != null ? SourceCondition.ALIAS : alias == null ? "" : alias.text();
  }

  /**
   * Whether the source computes on raw values for the rules, so that its messages could quote them.
   */
  public boolean mayQuoteRawValues() throws SQLException {
    for (FromItem item : outline.items()) {
      SourceTable table = item.table();
      SourceCondition condition = item.condition();
      if ((condition != null && !condition.isSimple())
          || (table != null && table.readsVirtualColumns(item.computed().keySet()))
          || (item.expansion() != null
              && overExpansion("1", item, new Sql(), "").mayQuoteRawValues())) {
        return true;
      }
    }
    return false;
  }

  public Source source() {
    return source;
  }

  public Dialect dialect() {
    return source.dialect();
  }

  public Outline outline() {
    return outline;
  }

  public Tokens tokens() {
    return outline.tokens();
  }

  public Origins origins() {
    return origins;
  }

  public Conditions conditions() {
    return conditions;
  }

  /** Whether steps may run at the source. */
  public boolean pushdown() {
    return pushdown;
  }

  /** Whether it calls a user's routine, which can fail or raise a notice on any argument. */
  public boolean runsUserCode() {
    return cleared.runsUserCode();
  }

  /** Whether a user's function, operator or cast could stand behind =, LIKE, lower and the like. */
  public boolean overloadsBuiltIns() {
    return cleared.overloadsBuiltIns();
  }

  /**
   * A FROM clause for the real table behind an item, with the item's own ONLY, hints and sample.
   */
  public Sql from(FromItem item, String alias) {
    if (item.expansion() != null) {
      throw new IllegalStateException("The view itself would give its tables' raw rows.");
    }
    Sql sql = new Sql().add(" FROM " + (item.only() ? "ONLY " : ""));
    sql.add(dialect().quote(Objects.requireNonNull(item.table()).name()));
    List<Span> extras = item.extras();
    boolean partitions = !extras.isEmpty() && tokens().get(extras.get(0).from()).is("PARTITION");
    if (partitions) {
      sql.add(" ").add(tokens().slice(extras.get(0)));
    }
    sql.add(alias.isEmpty() ? "" : " " + alias);
    extras.stream()
        .skip(partitions ? 1 : 0)
        .forEach(extra -> sql.add(" ").add(tokens().slice(extra)));
    return sql;
  }

  /** A scan's query. It leaves to the source the filters that are exact there. */
  public Sql select(TableScan scan, FromItem item, Sql where) {
    return select(scan.selectList(), scan, item, where);
  }

  /** Another select list over the rows of a scan's query. */
  Sql select(String list, TableScan scan, FromItem item, Sql where) {
    Sql conditions =
        new Sql()
            .add(where)
            .and(condition(item))
            .and(pushdown ? scan.unfiltered() : scan.precondition());
    return new Sql().add("SELECT " + list).add(from(item, alias(item))).add(conditions);
  }
}
