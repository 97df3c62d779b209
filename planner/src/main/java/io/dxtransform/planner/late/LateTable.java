package io.dxtransform.planner.late;

import io.dxtransform.chain.Program;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.syntax.FromItem;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table whose subquery gives some changed fields as they are stored. */
public final class LateTable {
  final FromItem item;
  final SourceTable table;

  /** Why its steps cannot all run in SQL. */
  final String reason;

  /** The changed fields that the subquery does not transform. */
  final BitSet raw;

  /** Those of them that reach the result, and those that the source compares. */
  final BitSet shown = new BitSet();

  final BitSet compared = new BitSet();

  StreamedTable.OnLoss onLoss = StreamedTable.OnLoss.NEVER;

  /** The primary key, if rows are remembered by it. */
  List<Integer> key = Collections.emptyList();

  List<String> helpers = Collections.emptyList();

  LateTable(FromItem item, String reason, BitSet raw) {
    this.item = item;
    this.table = Objects.requireNonNull(item.table());
    this.reason = reason;
    this.raw = raw;
  }

  /** Whether the subquery leaves a changed field to the late steps. */
  public boolean isRaw(int field) {
    return raw.get(field);
  }

  /** What the subquery selects for such a field. One that nothing uses is not even read. */
  public String rawValue(int field) {
    boolean used = shown.get(field) || compared.get(field);
    return used && table.isStored(field) ? column(field) : "NULL";
  }

  String column(int field) {
    return SourceCondition.ALIAS + "." + table.quotedName(field);
  }

  /** What the subquery selects after the fields. */
  public List<String> helpers() {
    return helpers;
  }

  /** The steps that run in the subquery, for the needed fields that are not raw. */
  public Program stepsInSql(BitSet others) {
    return losesRows()
        ? table.chain().selectForKeptRows(new BitSet())
        : table.chain().select(others);
  }

  /** A condition that spares fetching rows which the late steps would filter, or null. */
  public @Nullable String unfiltered(SqlWords words) {
    return losesRows() ? lateSteps().unfiltered(words, this::column) : null;
  }

  /** Whether the subquery gives hidden rows too, which the late steps then find. */
  boolean losesRows() {
    return onLoss != StreamedTable.OnLoss.NEVER;
  }

  boolean hasLateSteps() {
    return losesRows() || !shown.isEmpty();
  }

  Program lateSteps() {
    return losesRows() ? table.chain().select(shown) : table.chain().selectForKeptRows(shown);
  }

  /** The stored fields that the late steps read, and the key. */
  BitSet inputs() {
    BitSet inputs = lateSteps().inputs();
    key.forEach(inputs::set);
    return inputs;
  }

  /** Says in a plan what becomes of its steps. */
  public void explain(QueryPlan.Builder plan, List<String> stepsInSql) {
    if (!stepsInSql.isEmpty() || (compared.isEmpty() && !hasLateSteps())) {
      plan.addInSql(table.name(), stepsInSql);
    }
    if (!compared.isEmpty()) {
      String columns =
          compared.stream()
              .mapToObj(field -> table.fields().get(field).name())
              .collect(Collectors.joining(", "));
      plan.addTable(
          table.name(),
          "one-to-one steps, so the source compares the raw " + columns,
          Collections.emptyList());
    }
    if (hasLateSteps()) {
      String losses =
          onLoss == StreamedTable.OnLoss.DROP_ROW
              ? " and may drop some"
              : onLoss == StreamedTable.OnLoss.NULL_COLUMNS
                  ? " and may leave its columns NULL"
                  : "";
      plan.addTable(
          table.name(),
          "late steps run on the result's rows" + losses + ", because " + reason,
          lateSteps().steps());
    }
  }
}
