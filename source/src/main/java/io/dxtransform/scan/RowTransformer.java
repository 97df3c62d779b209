package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.Run;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.SourceCells;
import io.dxtransform.syntax.Paging;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Does to each row of a result what its plan says: runs each table's steps, keeps or drops the row,
 * and counts OFFSET and LIMIT. It knows nothing of how rows arrive. One thread at a time may use
 * it.
 */
public final class RowTransformer implements AutoCloseable {
  /** The cells of the row that the source gave last. */
  public interface Cells {
    /** Makes the reader of a table's inputs, which serves for every row. */
    SourceCells inputsOf(StreamedTable table) throws SQLException;

    /** Positions count from 1. */
    boolean isNull(int position) throws SQLException;
  }

  private final Cells cells;
  private final SeenRows seen;
  private final TableRun[] tables;
  private long offset;
  private long left = Paging.ALL;

  /** A statement that fetches its rows again, with a larger limit, passes the same seen rows. */
  public RowTransformer(List<StreamedTable> plans, Cells cells, Execution execution, SeenRows seen)
      throws SQLException {
    this.cells = cells;
    this.seen = seen;
    tables = new TableRun[plans.size()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] = new TableRun(i, plans.get(i), cells.inputsOf(plans.get(i)), execution);
    }
  }

  /** From now on, skips some kept rows and then accepts at most a number of them. */
  public void page(long skipped, long limit) {
    offset = limit == 0 ? 0 : skipped;
    left = limit;
  }

  /** Whether the limit has room for another row. */
  public boolean wantsMore() {
    return left > 0;
  }

  /** Transforms the current row, and returns whether it goes to the client. */
  public boolean accept() throws SQLException {
    if (!keeps(true)) {
      return false;
    } else if (offset > 0) {
      offset--;
      return false;
    }
    left--;
    return true;
  }

  /** Whether the steps keep the current row. {@link #accept} can still take it later. */
  public boolean wouldKeep() throws SQLException {
    return keeps(false);
  }

  private boolean keeps(boolean counts) throws SQLException {
    for (TableRun table : tables) {
      if (!table.keeps(counts)) {
        return false;
      }
    }
    return true;
  }

  /** What a column shows in the row just accepted, or null if the source's cell stands. */
  public @Nullable Column shown(StreamedColumn column) {
    TableRun table = tables[column.table];
    return table.lost ? ColumnCoercer.nullOf(column.type.kind()) : table.written(column.field);
  }

  /** What the steps wrote to a field of a table's row, or null if the source's cell stands. */
  @Nullable Column written(int table, int field) {
    return tables[table].written(field);
  }

  /** Publishes the counts and closes the steps' workers. Safe to call twice. */
  @Override
  public void close() {
    for (TableRun table : tables) {
      if (table.run != null) {
        table.run.close();
      }
    }
    seen.close();
  }

  private final class TableRun {
    final @Nullable Run run;
    boolean lost;

    private final Integer index;
    private final StreamedTable plan;
    private final SourceCells inputs;
    private final int mark;
    private final boolean remembers;
    private boolean missing;
    private @Nullable Column @Nullable [] remembered;

    TableRun(int index, StreamedTable plan, SourceCells inputs, Execution execution) {
      this.index = index;
      this.plan = plan;
      this.inputs = inputs;
      mark = plan.mark;
      remembers = !plan.key.isEmpty();
      run = plan.program == null ? null : plan.program.start(execution, inputs);
    }

    /** Runs the steps, and returns whether the row of the result stays. */
    boolean keeps(boolean counts) throws SQLException {
      missing = mark != 0 && cells.isNull(mark);
      if (run == null || missing) {
        lost = false;
        return true;
      }
      lost = !(remembers ? recall(run) : counts ? run.accept() : run.wouldAccept());
      return !lost || plan.onLoss == StreamedTable.OnLoss.NULL_COLUMNS;
    }

    /** Runs the steps only on a row that is new, and returns whether they kept it. */
    @SuppressWarnings("ReferenceEquality") // LOST is known by its identity.
    private boolean recall(Run steps) throws SQLException {
      List<Object> key = new ArrayList<>(1 + plan.key.size());
      key.add(index);
      for (int field : plan.key) {
        key.add(Objects.requireNonNull(inputs.read(field).getRawData()));
      }
      @Nullable Column[] values = seen.get(key);
      if (values == null) {
        values = steps.accept() ? copyOfWritten(steps) : SeenRows.LOST;
        seen.put(key, values);
      }
      remembered = values;
      return values != SeenRows.LOST;
    }

    private @Nullable Column[] copyOfWritten(Run steps) {
      @Nullable Column[] values = new Column[plan.table.fields().size()];
      for (int field : plan.written) {
        values[field] = steps.written(field);
      }
      return values;
    }

    @Nullable Column written(int field) {
      if (run == null || missing) {
        return null;
      }
      return remembered == null ? run.written(field) : remembered[field];
    }
  }
}
