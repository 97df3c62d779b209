package io.dxtransform.planner.rewrite;

import io.dxtransform.chain.Program;
import io.dxtransform.chain.SqlForm;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.DirtyRowScan;
import io.dxtransform.plan.TableScan;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.planner.late.LateTable;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The subquery that replaces a table whose steps all run at the source. With {@code kept} for the
 * condition that a row is not hidden, {@code FROM customers} becomes one of these:
 *
 * <pre>{@code
 * -- Nothing in the statement can fail on a row. The source merges the subquery, and uses indexes.
 * (SELECT id, name FROM customers WHERE kept)
 *
 * -- name::int = 1 could fail, so name is held back: on PostgreSQL, and on MySQL and H2.
 * (SELECT id, dx_kept.name FROM customers, LATERAL (SELECT name OFFSET 0) dx_kept WHERE kept)
 * (SELECT id, CASE WHEN kept THEN name END AS name FROM customers WHERE kept)
 *
 * -- That is not enough, so a fence makes the source finish the subquery first.
 * (SELECT id, name FROM customers WHERE id = 2 AND kept OFFSET 0)
 * }</pre>
 *
 * <p>A {@link LateTable} leaves some fields raw, and may leave it to the JVM to find hidden rows.
 */
final class SqlSubquery {
  private static final String ROW = SourceCondition.ALIAS;

  /** Rewrites the query of a view that has a chain of its own. */
  interface ViewRewriter {
    Sql rewrite(PlanningContext query) throws SQLException;
  }

  private final Sql sql = new Sql();
  private final SourceTable table;
  private final Program program;
  private final @Nullable DirtyRowScan dirtyRowScan;

  /** The needed fields that are not left raw. */
  private final BitSet finished;

  /** Builds the subquery for the needed fields, or throws {@link NoSqlForm}. */
  SqlSubquery(
      PlanningContext planning,
      FromItem item,
      BitSet needed,
      @Nullable LateTable late,
      LeakAnalysis leaks,
      boolean feedsGeneratedColumns,
      ViewRewriter viewRewriter)
      throws NoSqlForm, SQLException {
    Dialect dialect = planning.dialect();
    Rewriting rewriting = Objects.requireNonNull(dialect.rewriting());
    table = Objects.requireNonNull(item.table());
    finished = (BitSet) needed.clone();
    needed.stream().filter(field -> late != null && late.isRaw(field)).forEach(finished::clear);
    program = late == null ? table.chain().select(needed) : late.stepsInSql(finished);
    if (!planning.pushdown() && !program.steps().isEmpty()) {
      throw new NoSqlForm("pushdown is off");
    }
    SqlForm form = program.sql(rewriting.words(), field -> ROW + "." + table.quotedName(field));
    boolean expands = item.expansion() != null;
    if (expands && (form.dirty() != null || planning.catalog().rules().limitsPercentage())) {
      throw new NoSqlForm("only the JVM counts the dirty rows of a view over protected tables");
    }
    SourceCondition condition = expands ? null : item.condition();
    String kept =
        condition == null
            ? form.kept()
            : condition.sql() + (form.kept() == null ? "" : " AND " + form.kept());
    // Only a fence will do for a user's routine, which can tell of a row whatever its arguments
    // are, for a generated column's expression, and for a dx_where that may become a join.
    boolean requiresFence =
        kept != null
            && (planning.runsUserCode()
                || planning.overloadsBuiltIns()
                || feedsGeneratedColumns
                || (condition != null && !condition.isSimple()));
    BitSet risky = kept == null || requiresFence ? new BitSet() : leaks.riskyFields(item);
    risky.and(finished);
    boolean lateral = dialect.has(Trait.LATERAL_GUARD);
    boolean barrier = kept != null && !requiresFence && leaks.needsBarrier();
    boolean nullIsEnough =
        !leaks.mayReplaceNull()
            && risky.stream()
                .allMatch(
                    field ->
                        table.changes(field) || rewriting.survivesCase(table.storedType(field)));
    boolean unsafeToMerge = MergeFaults.needFence(planning, item, needed);
    boolean fenced =
        requiresFence
            || unsafeToMerge
            || (!lateral && (barrier || (!risky.isEmpty() && !nullIsEnough)));
    StringJoiner columns =
        new StringJoiner(", ", "SELECT ", "").setEmptyValue("SELECT 1 AS " + ROW);
    StringJoiner heldBack =
        new StringJoiner(", ", ", LATERAL (SELECT ", rewriting.fence() + ") dx_kept")
            .setEmptyValue("");
    if (lateral && barrier) {
      // A condition without a column is then tested on a join's rows, and not on the scan's.
      heldBack.add("1 AS dx_passed");
    }
    for (int field = needed.nextSetBit(0); field >= 0; field = needed.nextSetBit(field + 1)) {
      String name = table.quotedName(field);
      if (late != null && late.isRaw(field)) {
        columns.add(late.rawValue(field) + " AS " + name);
        continue;
      }
      String value = table.changes(field) ? form.value(field) : ROW + "." + name;
      if (risky.get(field) && !lateral && !fenced) {
        value = rewriting.when(Objects.requireNonNull(kept), value, table.subqueryColumn(field));
      }
      value = table.changes(field) ? rewriting.typed(value, table.subqueryColumn(field)) : value;
      if (risky.get(field) && lateral) {
        // The lateral subquery runs only for rows that the scan, with our condition, has passed.
        heldBack.add(value + " AS dx_" + field);
        value = "dx_kept.dx_" + field;
      }
      columns.add(value + " AS " + name);
    }
    if (late != null) {
      late.helpers().forEach(columns::add);
    }
    // The source cannot move the user's conditions on a held column to the table's indexes.
    Sql where =
        (risky.isEmpty() && !fenced ? new Sql() : PredicatePushdown.repeated(planning, item))
            .and(kept)
            .and(late == null ? null : late.unfiltered(rewriting.words()));
    sql.add(columns.toString())
        .add(expands ? fromExpansion(planning, item, viewRewriter) : planning.from(item, ROW))
        .add(heldBack.toString())
        .add(where)
        .add(fenced ? rewriting.fence() : "");
    boolean counts = form.dirty() != null || planning.catalog().rules().limitsPercentage();
    dirtyRowScan = counts && !expands ? dirtyRowScan(planning, item, form) : null;
  }

  private DirtyRowScan dirtyRowScan(PlanningContext planning, FromItem item, SqlForm form) {
    TableScan scan = new TableScan(planning.dialect(), table, new BitSet());
    String dirty = form.dirty();
    String condition = PlanningContext.condition(item);
    String allRows = Rewriting.allRows(planning.dialect());
    Sql from = planning.from(item, ROW);
    Sql where = PredicatePushdown.of(planning, item).and(condition);
    return new DirtyRowScan(
        scan,
        scan.select()
            + " "
            + ROW
            + " WHERE "
            + dirty
            + (condition == null ? "" : " AND " + condition)
            + allRows,
        dirty == null
            ? null
            : new Sql()
                .add("SELECT " + scan.selectList())
                .add(from)
                .add(new Sql().add(where).and(dirty))
                .add(allRows),
        new Sql()
            .add("SELECT COUNT(*)")
            .add(from)
            .add(new Sql().add(where).and(form.kept()))
            .add(allRows));
  }

  /** The fence keeps the statement's other conditions away from the hidden rows under the view. */
  private static Sql fromExpansion(
      PlanningContext planning, FromItem view, ViewRewriter viewRewriter) throws SQLException {
    Sql rows =
        viewRewriter.rewrite(
            planning.overExpansion("*", view, PredicatePushdown.repeated(planning, view), ""));
    String fence = Objects.requireNonNull(planning.dialect().rewriting()).fence();
    return new Sql().add(" FROM (").add(rows).add(fence + ") " + ROW);
  }

  /** Whether a step's SQL form may compute text that is too long for the source. */
  boolean mayOverflow(Rewriting rewriting) throws SQLException {
    BitSet inputs = program.inputs();
    for (int field = 0; field < table.fields().size(); field++) {
      boolean written = finished.get(field) && table.changes(field);
      if ((written && rewriting.mayOverflow(table.fields().get(field).type()))
          || (inputs.get(field) && rewriting.mayOverflow(table.storedType(field)))) {
        return true;
      }
    }
    return false;
  }

  @Nullable DirtyRowScan dirtyRowScan() {
    return dirtyRowScan;
  }

  /** What takes the table's place. */
  Sql sql() {
    return sql;
  }

  /** The steps that the SQL carries out. */
  List<String> steps() {
    List<String> steps = new ArrayList<>(program.steps());
    if (table.hasCondition()) {
      steps.add(0, "dx_where");
    }
    return steps;
  }
}
