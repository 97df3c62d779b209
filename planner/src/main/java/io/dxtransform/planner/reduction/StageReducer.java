package io.dxtransform.planner.reduction;

import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.reduction.StageFilter;
import io.dxtransform.plan.reduction.StageReduction;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Condition;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries each rule that could make one table's stage smaller. */
public final class StageReducer {
  static final String WEIGHT = "dx_rows";

  private final PlanningContext planning;
  private final FromItem item;
  private final StageColumns columns;
  private final List<StageFilter> filters = new ArrayList<>();

  /** The fields are those of the stage's first columns. */
  public StageReducer(PlanningContext planning, FromItem item, List<Integer> fields) {
    this.planning = planning;
    this.item = item;
    this.columns = new StageColumns(planning, item, fields);
  }

  /** The column that ends a stage whose rows are weighted. */
  public static SubqueryColumn weightColumn() {
    FieldType type = new FieldType(Kind.LONG, Types.BIGINT, null, 19, 0, false);
    return new SubqueryColumn(new Field(WEIGHT, type, false), null);
  }

  /**
   * Notes a simple condition that a row must meet to count at all, and that the fetch lacks.
   *
   * @param via the item of the condition's block through which the table's rows come
   */
  public void addCondition(FromItem via, Condition condition) throws SQLException {
    filters.add(new FilterRule(planning, columns, via).read(condition.span(), false));
  }

  /**
   * What the rules find, once all conditions have been added.
   *
   * @param fetch the table's query up to its ORDER BY; null if another plan gives the rows
   * @param goesToClient whether the statement's rows are the client's
   * @param edits the statement's; null unless the stage alone takes the table's place
   */
  public StageReduction plan(@Nullable Sql fetch, boolean goesToClient, @Nullable Edits edits)
      throws SQLException {
    StageFilter filter = filters.isEmpty() ? null : FilterRule.combine(filters, true);
    TableQuery query = planning.overloadsBuiltIns() ? null : TableQuery.of(planning, item);
    if (query == null) {
      return new StageReduction(filter, null, null);
    }
    return new StageReduction(
        filter,
        new FirstRowsRule(planning, query, columns).plan(item, fetch, goesToClient),
        edits == null || filter == StageFilter.UNDECIDED
            ? null
            : new GroupingRule(planning, query, columns).plan(edits));
  }
}
