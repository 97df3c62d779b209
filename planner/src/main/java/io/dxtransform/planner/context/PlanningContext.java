package io.dxtransform.planner.context;

import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.guard.CheckedStatement;
import io.dxtransform.guard.Guard;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.ParameterKinds;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.TableScan;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement that reaches a protected table, with what every route needs to plan it. */
public final class PlanningContext {
  private final ProtectedCatalog catalog;
  private final Outline outline;
  private final Origins origins;
  private final Conditions conditions;
  private final ParameterKinds parameters;
  private final Guard guard;
  private final Describer describer;
  private final CheckedStatement checked;
  private final boolean pushdown;

  public PlanningContext(
      ProtectedCatalog catalog,
      Guard guard,
      Describer describer,
      CheckedStatement checked,
      ParameterKinds parameters,
      boolean pushdown) {
    this(
        catalog,
        guard,
        describer,
        checked,
        checked.outline(),
        parameters,
        pushdown && !checked.overloadsOwnSql());
  }

  private PlanningContext(
      ProtectedCatalog catalog,
      Guard guard,
      Describer describer,
      CheckedStatement checked,
      Outline outline,
      ParameterKinds parameters,
      boolean pushdown) {
    this.catalog = catalog;
    this.guard = guard;
    this.describer = describer;
    this.checked = checked;
    this.outline = outline;
    this.parameters = parameters;
    this.pushdown = pushdown;
    this.origins = new Origins(catalog.dialect());
    this.conditions =
        new Conditions(
            outline.tokens(),
            catalog.dialect(),
            origins,
            parameters::operand,
            checked.runsUserCode(),
            checked.overloadsBuiltIns());
  }

  /**
   * The planning of a query on the rows that a view's own chain takes.
   *
   * @param where its WHERE clause, to which the view's {@code dx_where} is added
   * @param end what follows that clause
   */
  public PlanningContext overExpansion(String list, FromItem view, Sql where, String end)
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
              ? Lexer.read(" " + token.text(), dialect())
              : Collections.singleton(afterOurs ? token.withLead(" ") : token));
      afterOurs = ours;
    }
    return new PlanningContext(
        catalog,
        guard,
        describer,
        checked,
        guard.expandOwn(new Tokens(tokens)),
        parameters,
        pushdown);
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

  public ProtectedCatalog catalog() {
    return catalog;
  }

  public Describer describer() {
    return describer;
  }

  public Dialect dialect() {
    return catalog.dialect();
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
    return checked.runsUserCode();
  }

  /** Whether a user's function, operator or cast could stand behind =, LIKE, lower and the like. */
  public boolean overloadsBuiltIns() {
    return checked.overloadsBuiltIns();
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

  /**
   * The scan of an item's rows that meet a condition.
   *
   * @param fields those that the scan's own expressions fetch
   */
  public ScanPlan scan(
      TableScan scan, BitSet fields, FromItem item, Sql where, List<Integer> copies) {
    String size = scan.size(fields);
    String allRows = Rewriting.allRows(dialect());
    return new ScanPlan(
        scan,
        select(scan, item, where).add(allRows),
        size == null ? null : select(size + " AS dx_bytes", scan, item, where),
        size == null
            ? null
            : select("MAX(" + size + "), SUM(" + size + ")", scan, item, where).add(allRows),
        null,
        copies);
  }

  /** Another select list over the rows of a scan's query. */
  private Sql select(String list, TableScan scan, FromItem item, Sql where) {
    Sql conditions =
        new Sql()
            .add(where)
            .and(condition(item))
            .and(pushdown ? scan.unfiltered() : scan.precondition());
    return new Sql().add("SELECT " + list).add(from(item, alias(item))).add(conditions);
  }
}
