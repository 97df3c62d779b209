package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Execution;
import io.dxtransform.chain.Program;
import io.dxtransform.chain.Run;
import io.dxtransform.database.ColumnMapping;
import io.dxtransform.database.ColumnMapping.CellReader;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.plan.StepInputs;
import io.dxtransform.plan.TableScan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a real result that a chain keeps. */
public final class KeptRows implements AutoCloseable {
  /** The results that follow the first, where rows come in several. */
  public interface Batches extends AutoCloseable {
    /** The next result, or null after the last. */
    @Nullable ResultSet next() throws SQLException;

    @Override
    default void close() throws SQLException {}
  }

  private final TableScan scan;
  private final Map<Integer, UnaryOperator<Column>> conversions;
  private final Batches batches;
  private ResultSet real;
  private final @Nullable Run run;

  KeptRows(
      TableScan scan,
      ValueCodec values,
      Map<Integer, UnaryOperator<Column>> conversions,
      ResultSet real,
      Batches batches,
      Execution execution) {
    this.scan = scan;
    this.conversions = conversions;
    this.real = real;
    this.batches = batches;
    Program program = scan.program();
    StepInputs inputs = scan.inputs();
    CellReader[] readers = new CellReader[scan.table().fields().size()];
    for (int field : inputs.fields()) {
      ColumnMapping mapping = values.mapping(inputs.type(field));
      readers[field] = inputs.form(field) == null ? mapping.reader : mapping.stepInputReader;
    }
    this.run =
        program == null
            ? null
            : program.start(
                execution, field -> readers[field].read(this.real, inputs.position(field)));
  }

  /** Moves to the next kept row, and counts and logs those that it passes. */
  public boolean next() throws SQLException {
    while (real.next() || nextBatch()) {
      if (run == null || run.accept()) {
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

  /** Whether a scrollable result has this many kept rows. It leaves no trace, and rewinds. */
  public boolean hasKeptRows(long rows) throws SQLException {
    long kept = 0;
    while (kept < rows && real.next()) {
      kept += run == null || run.wouldAccept() ? 1 : 0;
    }
    real.beforeFirst();
    return kept == rows;
  }

  /** What the steps wrote to a wanted field, or null if the real result's cell stands. */
  public @Nullable Column written(int field) {
    Column value = run != null && scan.table().changes(field) ? run.written(field) : null;
    return conversions.isEmpty() || value == null || value.getRawData() == null
        ? value
        : conversions.getOrDefault(field, UnaryOperator.identity()).apply(value);
  }

  /** The real result, on the current row. It holds raw values, so it must not reach a client. */
  public ResultSet real() {
    return real;
  }

  /** Ends the pass and publishes its counts. The real result stays open for its metadata. */
  public void finish() {
    if (run != null) {
      run.close();
    }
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
}
