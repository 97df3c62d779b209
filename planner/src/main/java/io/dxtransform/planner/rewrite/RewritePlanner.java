package io.dxtransform.planner.rewrite;

import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;

/** Plans the user's own text, with a subquery in the place of each protected table. */
public final class RewritePlanner {
  private final PlanningContext statement;
  private final QueryPlan.Builder parts = new QueryPlan.Builder();
  private final Sql plainSql;
  private final Sql preparedSql;
  private final boolean quotesLiterals;

  public RewritePlanner(PlanningContext statement) throws SQLException {
    this.statement = statement;
    Edits edits = substitute(statement);
    plainSql = new Sql().add(edits.apply());
    boolean escapes = plainSql.tokens().stream().anyMatch(token -> token.is("{"));
    preparedSql = escapes ? new Sql().add(edits.apply(true)) : plainSql;
    parts.columns.addAll(OutputColumns.of(statement));
    quotesLiterals = edits.quotesLiterals();
  }

  /** Puts a subquery in the place of each protected table. */
  private Edits substitute(PlanningContext planning) throws SQLException {
    for (FromItem item : planning.outline().items()) {
      if (item.expansion() != null) {
        ExpandedTypes.apply(planning, item);
      }
    }
    RequiredColumns required = new RequiredColumns(planning);
    LeakAnalysis leaks = new LeakAnalysis(planning, required);
    Edits edits = new Edits(planning.outline(), planning.dialect(), planning.catalog().raw());
    WholeRows wholeRows = new WholeRows(planning, required);
    long size = 0;
    for (FromItem item : planning.outline().items()) {
      if (item.isProtected()) {
        BitSet needed = required.needed(item);
        ComputedColumns computed = new ComputedColumns(planning.dialect(), item, needed);
        Sql subquery = subquery(planning, item, computed, leaks, edits);
        size += subquery.length();
        Lexer.requireShort(size / 4);
        String alias = edits.substitute(item, computed.over(subquery).tokens());
        wholeRows.keepType(item, alias, edits);
        KeyGrouping.keep(planning, item, needed, wholeRows.isUsed(item), alias, edits);
      }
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
    try {
      SqlSubquery inSql =
          new SqlSubquery(
              planning,
              item,
              computed.stored(),
              leaks,
              !computed.isEmpty(),
              query -> new Sql().add(substitute(query).apply()));
      parts.addInSql(Objects.requireNonNull(item.table()).name(), inSql.steps());
      parts.mayOverflow |=
          inSql.mayOverflow(Objects.requireNonNull(statement.dialect().rewriting()));
      Optional.ofNullable(inSql.dirtyRowScan()).ifPresent(parts.dirtyRowScans::add);
      return inSql.sql();
    } catch (NoSqlForm e) {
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
    return parts.build(plainSql, preparedSql);
  }
}
