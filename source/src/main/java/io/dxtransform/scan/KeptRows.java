package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.database.ColumnMapping;
import io.dxtransform.database.ColumnMapping.CellReader;
import io.dxtransform.plan.StepInputs;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.step.SourceCells;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of a real result that the steps keep. */
public final class KeptRows implements AutoCloseable {
  /** The results that follow the first, where rows come in several. */
  public interface Batches extends AutoCloseable {
    /** The next result, or null after the last. */
    @Nullable ResultSet next() throws SQLException;

    @Override
    default void close() throws SQLException {}
  }

  private final SessionScan scan;
  private final Batches batches;
  private ResultSet real;
  private final RowTransformer transformer;

  KeptRows(SessionScan scan, ResultSet real, Batches batches, Execution execution)
      throws SQLException {
    this.scan = scan;
    this.real = real;
    this.batches = batches;
    transformer = new RowTransformer(scan.tables, new RealCells(), execution, scan.seen);
  }

  /** Skips some kept rows, and ends after a number of them. */
  public void page(long offset, long limit) {
    transformer.page(offset, limit);
  }

  /** Moves to the next kept row, and counts and logs those that it passes. */
  public boolean next() throws SQLException {
    while (transformer.wantsMore() && (real.next() || nextBatch())) {
      if (transformer.accept()) {
        return true;
      }
    }
    return false;
  }

  private boolean nextBatch() throws SQLException {
    ResultSet next = batches.next();
    if (next != null) {
      real = next;
    }
    return next != null && next.next();
  }

  /** Whether a scrollable result has this many kept rows. It rewinds. */
  public boolean hasKeptRows(long rows) throws SQLException {
    long kept = 0;
    while (kept < rows && real.next()) {
      kept += transformer.wouldKeep() ? 1 : 0;
    }
    real.beforeFirst();
    return kept == rows;
  }

  /**
   * What the steps wrote to a wanted field of a scan's one table, or null if the real result's cell
   * stands.
   */
  public @Nullable Column written(int field) {
    Column value = transformer.written(0, field);
    return value == null
        ? null
        : scan.toSession(value, scan.tables.get(0).table.fields().get(field).type());
  }

  /** What a column shows, or null if the real result's cell stands. */
  public @Nullable Column shown(StreamedColumn column) {
    return scan.toSession(transformer.shown(column), column.type);
  }

  /** The real result, on the current row. It holds raw values, so it must not reach a client. */
  public ResultSet real() {
    return real;
  }

  /** Ends the pass and publishes its counts. The real result stays open for its metadata. */
  public void finish() {
    transformer.close();
  }

  @Override
  public void close() throws SQLException {
    finish();
    try {
      real.close();
    } finally {
      batches.close();
    }
  }

  private final class RealCells implements RowTransformer.Cells {
    @Override
    public SourceCells inputsOf(StreamedTable table) {
      StepInputs inputs = table.inputs;
      CellReader[] readers = new CellReader[table.table.fields().size()];
      for (int field : inputs.fields()) {
        ColumnMapping mapping = scan.values.mapping(inputs.type(field));
        readers[field] = inputs.form(field) == null ? mapping.reader : mapping.stepInputReader;
      }
      return field -> readers[field].read(real, inputs.position(field));
    }

    @Override
    public boolean isNull(int position) throws SQLException {
      return real.getObject(position) == null;
    }
  }
}
