package io.dxtransform.scan;

import io.dxtransform.chain.Execution;
import io.dxtransform.chain.Program;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.source.SourceTable;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The select list that fetches what a statement wants of one table and what its chain needs for
 * that, and the means to read such a result through the chain. Immutable.
 */
public final class TableScan {
  private final Dialect dialect;
  private final SourceTable table;
  private final @Nullable Program program;
  private final List<String> selected;
  private final int[] positions;

  /** Fetches the wanted fields as they are. */
  public TableScan(Dialect dialect, SourceTable table, BitSet wanted) {
    this(dialect, table, wanted, wanted, Collections.emptyList(), Collections.emptyMap());
  }

  /**
   * Starts the select list with the caller's own expressions.
   *
   * @param wanted the fields whose transformed values are needed
   * @param fetched the fields to fetch as they are, besides the chain's inputs
   * @param placed for fields that are among the leading expressions as they are, their positions
   */
  public TableScan(
      Dialect dialect,
      SourceTable table,
      BitSet wanted,
      BitSet fetched,
      List<String> leading,
      Map<Integer, Integer> placed) {
    this.dialect = dialect;
    this.table = table;
    this.program = table.isProtected() ? table.chain().select(wanted) : null;
    this.selected = new ArrayList<>(leading);
    this.positions = new int[table.fields().size()];
    placed.forEach((field, position) -> positions[field] = position);
    BitSet needed = (BitSet) fetched.clone();
    if (program != null) {
      needed.or(program.inputs());
    }
    for (int field = needed.nextSetBit(0); field >= 0; field = needed.nextSetBit(field + 1)) {
      if (positions[field] == 0 && table.isStored(field)) {
        selected.add(column(field) + " AS dx_" + field);
        positions[field] = selected.size();
      }
    }
  }

  /** A stored field's name in SQL. */
  public String column(int field) {
    return dialect.quote(table.fields().get(field).name());
  }

  public String selectList() {
    return selected.isEmpty() ? "1" : String.join(", ", selected);
  }

  /** The query up to where a WHERE clause would start. */
  public String select() {
    return "SELECT " + selectList() + " FROM " + dialect.quote(table.name());
  }

  /** A condition that spares fetching rows which the chain would filter anyway, or null. */
  public @Nullable String unfiltered() {
    Rewriting rewriting = dialect.rewriting();
    return program == null || rewriting == null
        ? null
        : program.unfiltered(rewriting.words(), this::column);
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

  /** Reads a result of this select list. Closing the rows closes it. */
  public KeptRows open(ResultSet result, Execution execution) {
    return open(result, () -> null, execution);
  }

  public KeptRows open(ResultSet first, KeptRows.Batches rest, Execution execution) {
    return new KeptRows(this, dialect, first, rest, program, execution);
  }
}
