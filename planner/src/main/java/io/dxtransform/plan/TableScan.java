package io.dxtransform.plan;

import io.dxtransform.chain.Program;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.StepInput;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The select list that fetches what a statement wants of one table and what its chain needs for
 * that. Immutable.
 */
public final class TableScan {
  /** Rows whose columns are declared this short make a small batch whatever they hold. */
  private static final long NARROW_ROW_BYTES = 2097;

  /** About what the real driver spends on a cell, besides its text. */
  private static final long CELL = 32;

  private final Dialect dialect;
  private final SourceTable table;
  private final @Nullable Program program;
  private final List<String> selected;
  private final int[] positions;
  private final int[] written;
  private final StepInputs inputs;
  private final @Nullable String precondition;

  /** Fetches the wanted fields as they are. */
  public TableScan(Dialect dialect, SourceTable table, BitSet wanted) {
    this(dialect, table, wanted, wanted, Collections.emptyList(), Collections.emptyMap());
  }

  /**
   * Starts the select list with the caller's own expressions.
   *
   * @param wanted the fields whose transformed values are needed
   * @param fetched the fields to fetch as they are, besides the chain's inputs
   * @param leadingPositions the position of each field that a leading expression fetches bare
   */
  public TableScan(
      Dialect dialect,
      SourceTable table,
      BitSet wanted,
      BitSet fetched,
      List<String> leading,
      Map<Integer, Integer> leadingPositions) {
    this.dialect = dialect;
    this.table = table;
    this.program = table.isProtected() ? table.chain().select(wanted) : null;
    this.selected = new ArrayList<>(leading);
    this.positions = new int[table.fields().size()];
    leadingPositions.forEach((field, position) -> positions[field] = position);
    BitSet needed = (BitSet) fetched.clone();
    written = wanted.stream().filter(table::changes).toArray();
    inputs = new StepInputs(dialect, table, program == null ? new BitSet() : program.inputs());
    precondition = inputs.precondition();
    for (int field : inputs.fields()) {
      needed.set(field, needed.get(field) || inputs.form(field) == null);
    }
    for (int field = needed.nextSetBit(0); field >= 0; field = needed.nextSetBit(field + 1)) {
      if (positions[field] == 0 && table.isStored(field)) {
        selected.add(table.quotedName(field) + " AS dx_" + field);
        positions[field] = selected.size();
      }
    }
    for (int field : inputs.fields()) {
      StepInput form = inputs.form(field);
      if (form != null) {
        selected.add(form.select(table.quotedName(field)) + " AS dx_input_" + field);
      }
      inputs.place(field, form == null ? positions[field] : selected.size());
    }
  }

  public String selectList() {
    return selected.isEmpty() ? "1" : String.join(", ", selected);
  }

  /** The query up to where a WHERE clause would start. */
  public String select() {
    return "SELECT " + selectList() + " FROM " + dialect.quote(table.name());
  }

  /** A condition that fails the query if a setting would change what steps see. Or null. */
  public @Nullable String precondition() {
    return precondition;
  }

  /** The precondition, and one that spares fetching rows which the chain would filter. Or null. */
  public @Nullable String unfiltered() {
    Rewriting rewriting = dialect.rewriting();
    String filters =
        program == null || rewriting == null
            ? null
            : program.unfiltered(rewriting.words(), table::quotedName);
    if (filters == null || precondition == null) {
      return filters == null ? precondition : filters;
    }
    return precondition + " AND (" + filters + ")";
  }

  public boolean losesRows() {
    return program != null && program.losesRows();
  }

  /** The steps that run on each row. */
  public List<String> steps() {
    return program == null ? Collections.emptyList() : program.steps();
  }

  public SourceTable table() {
    return table;
  }

  /** Where a fetched field is in the result, from 1; 0 if it is not fetched. */
  public int position(int field) {
    return positions[field];
  }

  /** The steps that this scan needs; null if the table has no chain. */
  public @Nullable Program program() {
    return program;
  }

  public StepInputs inputs() {
    return inputs;
  }

  /** The wanted fields that a step may write. */
  public int[] written() {
    return written.clone();
  }

  /**
   * An expression that measures the scan's fields and some more, or null if the rows are surely
   * narrow.
   */
  public @Nullable String size(BitSet more) {
    BitSet measured = (BitSet) more.clone();
    measured.or(fieldsWhere(field -> position(field) > 0));
    StringJoiner sum = new StringJoiner(" + ");
    measured.stream()
        .mapToObj(this::sizeOf)
        .filter(Objects::nonNull)
        .forEach(size -> sum.add("COALESCE(" + size + ", 0)"));
    return declaredBytes(measured) > NARROW_ROW_BYTES ? sum.toString() : null;
  }

  /** Whether the fetched columns are declared so short that this many rows make a small batch. */
  public boolean isSmallBatch(int rows) {
    BitSet fetched = fieldsWhere(field -> position(field) > 0 || inputs.position(field) > 0);
    return dialect.rewriting() != null
        && CELL * fetched.cardinality() + declaredBytes(fetched) <= NARROW_ROW_BYTES * 1000 / rows;
  }

  private BitSet fieldsWhere(IntPredicate test) {
    BitSet fields = new BitSet();
    for (int field = 0; table.isStored(field); field++) {
      fields.set(field, test.test(field));
    }
    return fields;
  }

  /** An expression that measures a field; null if it is always short, or is not the source's. */
  private @Nullable String sizeOf(int field) {
    Rewriting rewriting = dialect.rewriting();
    return rewriting == null || !table.isStored(field)
        ? null
        : rewriting.size(table.quotedName(field), table.storedType(field));
  }

  /** The sum of the declared lengths of those fields whose size varies. */
  private long declaredBytes(BitSet fields) {
    return fields.stream()
        .filter(field -> sizeOf(field) != null)
        .map(field -> table.storedType(field).precision())
        .mapToLong(length -> length > 0 ? length : Integer.MAX_VALUE)
        .sum();
  }
}
