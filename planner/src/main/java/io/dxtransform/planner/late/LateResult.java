package io.dxtransform.planner.late;

import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StepInputs;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Paging;
import io.dxtransform.table.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lays the result out for the late steps: the client's columns, and then what else the steps read.
 */
final class LateResult {
  private final PlanningContext planning;
  private final Lineage lineage;
  private final LateEdits edits;
  private final Block top;
  private final List<Lineage.Selected> outputs;
  private final List<StreamedTable> tables = new ArrayList<>();
  private final List<@Nullable StreamedColumn> columns;
  private final Map<Integer, ColumnMetadata> metadata = new HashMap<>();
  private int width;

  LateResult(PlanningContext planning, Lineage lineage, LateEdits edits, Block top) {
    this.planning = planning;
    this.lineage = lineage;
    this.edits = edits;
    this.top = top;
    outputs = Objects.requireNonNull(lineage.outputsOf(top));
    width = outputs.size();
    columns = new ArrayList<>(Collections.nCopies(width, null));
  }

  void add(LateTable late) {
    boolean mayBeMissing =
        Objects.requireNonNull(lineage.pathToTop(late.item)).stream()
            .anyMatch(JoinedRows::mayBeMissing);
    Map<Integer, Integer> rawColumns = new HashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      TracedColumn source = outputs.get(i).source;
      if (source == null || source.item != late.item) {
        continue;
      }
      if (late.isRaw(source.field)) {
        rawColumns.putIfAbsent(source.field, i);
        describe(i, source, mayBeMissing);
      }
      if (late.isRaw(source.field) || late.onLoss == StreamedTable.OnLoss.NULL_COLUMNS) {
        columns.set(i, new StreamedColumn(tables.size(), source.field, source.inCopy().type()));
      }
    }
    StepInputs inputs = placeInputs(late, rawColumns);
    int mark = mayBeMissing ? select(fromTable(late, mark(late))) : 0;
    List<Integer> written = late.shown.stream().boxed().collect(Collectors.toList());
    tables.add(
        new StreamedTable(
            late.table, late.lateSteps(), inputs, written, late.onLoss, mark, late.key));
    late.helpers = edits.helpersOf(late.item);
  }

  /** The source describes the raw column, whose type and nullability the steps may change. */
  private void describe(int index, TracedColumn column, boolean mayBeMissing) {
    Field copy = column.table().fields().get(column.field);
    boolean retyped = column.table().retypes(column.field);
    if (retyped
        || copy.nullable()
            != column.table().relation().table().fields().get(column.field).nullable()) {
      Field shown = new Field(copy.name(), copy.type(), copy.nullable() || mayBeMissing);
      metadata.put(index, new ColumnMetadata(shown, retyped));
    }
  }

  /**
   * The raw columns are, by field, the indexes of the client's columns in which the source gives
   * one.
   */
  private StepInputs placeInputs(LateTable late, Map<Integer, Integer> rawColumns) {
    StepInputs inputs = new StepInputs(planning.dialect(), late.table, late.inputs());
    for (int field : inputs.fields()) {
      Integer index = rawColumns.get(field);
      StepInput form = inputs.form(field);
      if (index != null && form == null) {
        inputs.place(field, index + 1);
        continue;
      }
      String value =
          index == null
              ? fromTable(late, late.column(field))
              : edits.reference(Objects.requireNonNull(outputs.get(index).source));
      inputs.place(field, select(form == null ? value : form.select(value)));
    }
    return inputs;
  }

  /** A column of the key. A constant will not do: MySQL can give it for a missing row too. */
  private String mark(LateTable late) {
    int field = JoinedRows.primaryKey(late.item).get(0);
    // PostgreSQL has no MIN of a UUID, which a group would take.
    return late.table.storedType(field).isUuid()
        ? "CAST(" + late.column(field) + " AS CHAR(36))"
        : late.column(field);
  }

  private String fromTable(LateTable late, String expression) {
    return edits.lift(late.item, edits.addToTable(late.item, expression), top);
  }

  private int select(String expression) {
    edits.select(top, expression);
    return ++width;
  }

  /** The plan of the rewritten statement. Its columns' metadata is that of a rewrite so far. */
  QueryPlan plan(QueryPlan.Builder parts, Sql sql, Sql preparedSql) {
    if (tables.isEmpty()) {
      return parts.build(sql, preparedSql);
    }
    parts.columns.addAll(Collections.nCopies(outputs.size() - parts.columns.size(), null));
    metadata.forEach(parts.columns::set);
    // No edit touches the user's LIMIT or a final semicolon.
    Tokens tokens = planning.tokens();
    int tail = tokens.size() - Lineage.end(top, Block.Clause.ORDER_BY);
    Sql ordered = new Sql().add(sql.tokens().subList(0, sql.tokens().size() - tail));
    Sql unlimited = new Sql().add(ordered).add(Rewriting.allRows(planning.dialect()));
    Paging paging = Paging.of(tokens, top.span(Block.Clause.PAGING), planning.dialect());
    return parts.build(
        sql,
        preparedSql,
        new StreamPlan(
            tables,
            columns,
            ordered,
            unlimited,
            paging == null ? Paging.none() : paging,
            null,
            ""));
  }
}
