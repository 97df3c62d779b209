package io.dxtransform.planner.rewrite;

import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.planner.late.LateSteps;
import io.dxtransform.planner.late.LateTable;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans the user's own text, with a subquery in the place of each protected table. */
public final class RewritePlanner {
  private final PlanningContext statement;
  private final QueryPlan.Builder parts = new QueryPlan.Builder();
  private final Sql plainSql;
  private final Sql preparedSql;
  private final boolean quotesLiterals;
  private @Nullable LateSteps late;

  /** For a query whose rows must come back transformed. */
  RewritePlanner(PlanningContext statement) throws SQLException {
    this(statement, false);
  }

  /** For a client's statement, on whose result steps may still run. */
  public static RewritePlanner withLateSteps(PlanningContext statement) throws SQLException {
    RewritePlanner planner = new RewritePlanner(statement, true);
    return planner.late == null || planner.late.fits(planner.parts)
        ? planner
        : new RewritePlanner(statement);
  }

  private RewritePlanner(PlanningContext statement, boolean mayBeLate) throws SQLException {
    this.statement = statement;
    Edits edits = substitute(statement, mayBeLate);
    plainSql = new Sql().add(edits.apply());
    boolean escapes = plainSql.tokens().stream().anyMatch(token -> token.is("{"));
    preparedSql = escapes ? new Sql().add(edits.apply(true)) : plainSql;
    parts.columns.addAll(OutputColumns.of(statement));
    quotesLiterals = edits.quotesLiterals();
  }

  /** Puts a subquery in the place of each protected table. */
  private Edits substitute(PlanningContext planning, boolean mayBeLate) throws SQLException {
    for (FromItem item : planning.outline().items()) {
      if (item.expansion() != null) {
        ExpandedTypes.apply(planning, item);
      }
    }
    RequiredColumns required = new RequiredColumns(planning);
    LeakAnalysis leaks = new LeakAnalysis(planning, required);
    Edits edits = new Edits(planning.outline(), planning.dialect(), planning.catalog().raw());
    WholeRows wholeRows = new WholeRows(planning, required);
    Map<FromItem, BitSet> neededFields = new LinkedHashMap<>();
    for (FromItem item : planning.outline().items()) {
      if (item.isProtected()) {
        neededFields.put(item, required.needed(item));
      }
    }
    if (mayBeLate) {
      late = LateSteps.plan(planning, neededFields, edits);
    }
    long size = 0;
    for (Map.Entry<FromItem, BitSet> table : neededFields.entrySet()) {
      FromItem item = table.getKey();
      BitSet needed = table.getValue();
      if (late != null) {
        needed.or(late.fieldsAddedTo(item));
      }
      ComputedColumns computed = new ComputedColumns(planning.dialect(), item, needed);
      Sql subquery = subquery(planning, item, computed, leaks, edits);
      size += subquery.length();
      Lexer.requireShort(size / 4);
      String alias = edits.substitute(item, computed.over(subquery).tokens());
      wholeRows.keepType(item, alias, edits);
      KeyGrouping.keep(planning, item, needed, wholeRows.isUsed(item), alias, edits);
    }
    if (mayBeLate && late != null) {
      late.edit();
    }
    edits.qualifyTables();
    return edits;
  }

  /** The steps run in SQL if all of them can, and are staged otherwise. */
  private Sql subquery(
      PlanningContext planning,
      FromItem item,
      ComputedColumns computed,
      LeakAnalysis leaks,
      Edits edits)
      throws SQLException {
    LateTable lateTable = late == null ? null : late.table(item);
    try {
      SqlSubquery inSql =
          new SqlSubquery(
              planning,
              item,
              computed.stored(),
              lateTable,
              leaks,
              !computed.isEmpty(),
              query -> new Sql().add(substitute(query, false).apply()));
      if (lateTable == null) {
        parts.addInSql(Objects.requireNonNull(item.table()).name(), inSql.steps());
      } else {
        lateTable.explain(parts, inSql.steps());
      }
      parts.mayOverflow |=
          inSql.mayOverflow(Objects.requireNonNull(statement.dialect().rewriting()));
      Optional.ofNullable(inSql.dirtyRowScan()).ifPresent(parts.dirtyRowScans::add);
      return inSql.sql();
    } catch (NoSqlForm e) {
      if (lateTable != null) {
        throw new IllegalStateException("Late steps left a step to SQL that has no form there.", e);
      }
      StagedSubquery staged =
          new StagedSubquery(
              planning,
              item,
              computed,
              parts.stages.size(),
              String.valueOf(e.getMessage()),
              planning == statement,
              edits);
      parts.stages.add(staged.plan());
      return staged.sql();
    }
  }

  /** Whether a label of ours holds one of the statement's literals. */
  public boolean quotesLiterals() {
    return quotesLiterals;
  }

  public QueryPlan plan() {
    return late != null
        ? late.plan(parts, plainSql, preparedSql)
        : parts.build(plainSql, preparedSql);
  }
}
