package io.dxtransform.planner.late;

import io.dxtransform.chain.Program;
import io.dxtransform.chain.SqlForm;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.plan.StepInputs;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Paging;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the tables that need no stage, and which of their fields stay raw. */
final class LateTables {
  private final PlanningContext planning;
  private final QueryShapes shapes;
  private final JoinedRows joins;
  private final Block top;
  private final ColumnUses uses;
  private final boolean plain;
  private final Map<FromItem, LateTable> tables = new LinkedHashMap<>();

  /** For a statement with this top block, which may be a {@link PlainStatement}. */
  LateTables(PlanningContext planning, QueryShapes shapes, Block top, boolean plain) {
    this.planning = planning;
    this.shapes = shapes;
    this.joins = new JoinedRows(shapes);
    this.top = top;
    this.uses = new ColumnUses(planning.outline(), shapes);
    this.plain = plain;
  }

  /** Why the steps that some fields need cannot all run in SQL, or null if they can. */
  static @Nullable String lackOfSqlForm(Dialect dialect, SourceTable table, BitSet fields)
      throws SQLException {
    Rewriting rewriting = Objects.requireNonNull(dialect.rewriting());
    try {
      SqlForm form =
          table
              .chain()
              .select(fields)
              .sql(
                  rewriting.words(),
                  field -> SourceCondition.ALIAS + "." + table.quotedName(field));
      for (int field : fields.stream().filter(table::changes).toArray()) {
        rewriting.typed(form.value(field), table.subqueryColumn(field));
      }
      return null;
    } catch (NoSqlForm e) {
      return String.valueOf(e.getMessage());
    }
  }

  /**
   * Starts with every field that might stay raw, and strikes fields and tables out until the rest
   * agree.
   *
   * @param staged the tables that would be staged, each with the reason
   */
  Map<FromItem, LateTable> choose(
      Map<FromItem, String> staged, Map<FromItem, BitSet> needed, RawComparisons comparisons)
      throws SQLException {
    tables.clear();
    staged.forEach(
        (item, reason) -> {
          BitSet raw = changed(item, Objects.requireNonNull(needed.get(item)));
          raw.andNot(uses.outside(item, comparisons.places));
          tables.put(item, new LateTable(item, reason, raw));
        });
    for (TracedColumn column : shownColumns()) {
      if (isRaw(column) && !planning.describer().canPrint(column.inCopy().type())) {
        transform(column);
      }
    }
    comparisons.columns.stream()
        .filter(column -> isRaw(column) && !comparisons.isOneToOne(column))
        .forEach(this::transform);
    for (boolean settled = false; !settled; ) {
      settled = true;
      for (List<TracedColumn> pair : comparisons.pairs) {
        if (pair.stream().anyMatch(this::isRaw)
            && !(pair.stream().allMatch(this::isRaw)
                && RawComparisons.match(pair.get(0), pair.get(1)))) {
          pair.forEach(this::transform);
          settled = false;
        }
      }
      for (LateTable table : new ArrayList<>(tables.values())) {
        collect(table.shown, table, shownColumns());
        collect(table.compared, table, comparisons.columns);
        if (!canRunLate(table, Objects.requireNonNull(needed.get(table.item)))) {
          tables.remove(table.item);
          settled = false;
        }
      }
    }
    return tables;
  }

  boolean isRaw(TracedColumn column) {
    LateTable table = tables.get(column.item);
    return table != null && table.isRaw(column.field);
  }

  private void transform(TracedColumn column) {
    LateTable table = tables.get(column.item);
    if (table != null) {
      table.raw.clear(column.field);
    }
  }

  private List<TracedColumn> shownColumns() {
    return Objects.requireNonNull(shapes.lineage.outputsOf(top)).stream()
        .map(output -> output.source)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private static void collect(BitSet fields, LateTable table, List<TracedColumn> columns) {
    fields.clear();
    columns.stream()
        .filter(column -> column.item == table.item && table.isRaw(column.field))
        .forEach(column -> fields.set(column.field));
  }

  private static BitSet changed(FromItem item, BitSet fields) {
    BitSet changed = new BitSet();
    fields.stream().filter(Objects.requireNonNull(item.table())::changes).forEach(changed::set);
    return changed;
  }

  /** Also decides what becomes of its lost rows, and whether rows are remembered. */
  private boolean canRunLate(LateTable table, BitSet needed) throws SQLException {
    BitSet others = changed(table.item, needed);
    others.andNot(table.raw);
    if (lackOfSqlForm(planning.dialect(), table.table, others) != null) {
      // Only the JVM can then tell which rows are kept, and no SQL form may run before it has.
      StreamedTable.OnLoss onLoss = plain && others.isEmpty() ? onLoss(table.item) : null;
      if (onLoss == null) {
        return false;
      }
      table.onLoss = onLoss;
    }
    return !table.hasLateSteps()
        || (runsOnceOnEachRow(table)
            && showsMissingRows(table.item)
            && new StepInputs(planning.dialect(), table.table, table.inputs()).precondition()
                == null);
  }

  /** Only a key tells a row of NULLs from one that an outer join did not find. */
  private boolean showsMissingRows(FromItem table) {
    return !JoinedRows.primaryKey(table).isEmpty()
        || Objects.requireNonNull(shapes.lineage.pathToTop(table)).stream()
            .noneMatch(JoinedRows::mayBeMissing);
  }

  /** What taking a row out of a table does to the result; null unless that is so simple. */
  private StreamedTable.@Nullable OnLoss onLoss(FromItem table) {
    List<FromItem> path = shapes.lineage.pathToTop(table);
    if (path == null || !path.stream().allMatch(via -> shapes.keepsRowsApart(via.block()))) {
      return null;
    } else if (path.stream().noneMatch(JoinedRows::mayBeMissing)) {
      return StreamedTable.OnLoss.DROP_ROW;
    }
    BitSet ownCondition = new BitSet();
    ownCondition.set(table.on().from(), table.on().to());
    return joins.isOptionalLookup(table) && uses.outside(table, ownCondition).isEmpty()
        ? StreamedTable.OnLoss.NULL_COLUMNS
        : null;
  }

  /**
   * A script may give a row other values the second time, and a dirty row must count once. So where
   * a join can repeat a row, it has to be remembered.
   */
  private boolean runsOnceOnEachRow(LateTable table) throws SQLException {
    Program steps = table.lateSteps();
    table.key = Collections.emptyList();
    if (steps.isDeterministic() && !(table.losesRows() && steps.mayFail())) {
      return true;
    }
    boolean repeats =
        Objects.requireNonNull(shapes.lineage.pathToTop(table.item)).stream()
            .anyMatch(joins::mayRepeat);
    // Without repeats, it still spares a second run on the rows that a short LIMIT fetches twice.
    if (asksForFewRows(repeats)) {
      table.key = JoinedRows.primaryKey(table.item);
    }
    return !repeats || !table.key.isEmpty();
  }

  private boolean asksForFewRows(boolean trustsParameters) throws SQLException {
    Paging paging = Paging.of(shapes.tokens, top.span(Block.Clause.PAGING), planning.dialect());
    Paging.Values parameters = number -> trustsParameters ? 0 : Paging.ALL;
    return paging != null
        && (planning.describer().givesFewRows() || paging.limit(parameters) <= StreamPlan.FEW_ROWS)
        && paging.offset(parameters) <= StreamPlan.FEW_ROWS;
  }
}
