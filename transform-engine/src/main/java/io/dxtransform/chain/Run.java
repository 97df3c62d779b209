package io.dxtransform.chain;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.metrics.TableCounters;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.Row;
import io.dxtransform.step.SourceCells;
import io.dxtransform.step.StepWorker;
import io.dxtransform.value.Formats;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass of a program over rows, used by one thread at a time. */
public final class Run implements AutoCloseable {
  private static final int BATCH = 4096;

  /** The first 128 rows are timed, and then one in 128. A power of two. */
  private static final int SAMPLE = 128;

  /**
   * A step's time above this is not scaled up to the sample, and the next row is timed too. So a
   * pause of the JVM is not multiplied, and a step that is always slow is timed on every row.
   */
  private static final long SLOW_NANOS = 50_000;

  private final Program program;
  private final Execution execution;
  private final Row row;
  private final @Nullable Formats formats;
  private final StepWorker[] workers;
  private final PendingCounts pending;
  private boolean closed;
  private boolean slow;
  private int opened;
  private long seen;

  Run(Program program, Execution execution, SourceCells cells) {
    this.program = program;
    this.execution = execution;
    Chain chain = program.chain;
    row = new Row(cells, execution::stopReason, chain.fields().size(), program.touched);
    formats = chain.formats.equals(Formats.DEFAULT) ? null : chain.formats;
    workers = new StepWorker[program.steps.length];
    pending = new PendingCounts(program.steps);
    seen = program.rowsSeen;
    try {
      for (ChainStep step : program.steps) {
        workers[opened] = step.bound.open(row);
        opened++;
      }
    } catch (ConfigException e) {
      execution.stop(SqlState.STEP_FAILED.error(String.valueOf(e.getMessage())));
    }
  }

  /**
   * Transforms the current row, counts it, and logs it if it is dirty.
   *
   * @return whether the row is kept
   * @throws SQLException if the error limit trips, the log or a step fails, or the statement stops
   */
  public boolean accept() throws SQLException {
    if (pending.rows == BATCH) {
      publish();
    }
    long number = seen++;
    int weight = (number & (SAMPLE - 1)) == 0 ? SAMPLE : 0;
    if (slow || number < SAMPLE) {
      weight = 1;
      slow = false;
    }
    return transform(true, weight);
  }

  /** Whether {@link #accept} would keep the current row. Counts and logs nothing. */
  public boolean wouldAccept() throws SQLException {
    return transform(false, 0);
  }

  private boolean transform(boolean counts, int weight) throws SQLException {
    execution.checkRunning();
    if (closed) {
      throw SqlState.WRONG_STATE.error("The result is closed.");
    }
    row.reset();
    if (formats == null) {
      return runSteps(counts, weight);
    }
    Formats outer = Formats.setCurrent(formats);
    try {
      return runSteps(counts, weight);
    } finally {
      Formats.setCurrent(outer);
    }
  }

  private boolean runSteps(boolean counts, int weight) throws SQLException {
    for (int i = 0; i < workers.length; i++) {
      try {
        if (!(weight == 0 ? workers[i].apply(row) : timed(i, weight))) {
          if (counts) {
            pending.filtered(i);
          }
          return false;
        }
      } catch (Throwable thrown) {
        if (!recover(i, thrown, counts)) {
          return false;
        }
      }
    }
    if (counts) {
      pending.rows++;
    }
    return true;
  }

  private boolean timed(int step, int weight) throws Exception {
    long start = System.nanoTime();
    try {
      return workers[step].apply(row);
    } finally {
      long nanos = System.nanoTime() - start;
      slow |= nanos > SLOW_NANOS;
      pending.spent(step, nanos > SLOW_NANOS ? nanos : nanos * weight);
    }
  }

  /** Deals with what a step threw, and returns whether the row goes on. */
  private boolean recover(int step, Throwable thrown, boolean counts) throws SQLException {
    SQLException failure = row.failure();
    if (failure != null) {
      throw end(failure);
    }
    ChainStep failed = program.steps[step];
    StepFailure stepFailure =
        new StepFailure(
            program.chain, failed, thrown, workers[step].lineOf(thrown), execution.settings);
    // A step that is declared never to throw is skipped by statements that do not need it. If it
    // dropped the row, statements would disagree on which rows exist.
    if (failed.onError == OnError.FAIL || !failed.mayThrow || stepFailure.isFatal()) {
      throw end(stepFailure.toSqlException());
    }
    if (failed.onError == OnError.NULL) {
      row.clearUnreadable();
      row.set(
          failed.effects.column(),
          ColumnCoercer.nullOf(Objects.requireNonNull(failed.column).type().kind()));
      return true;
    }
    if (counts) {
      pending.dirty(step);
      execution.reportDirty(stepFailure, row);
    }
    return false;
  }

  /** A client that reads on after the error must not get the other rows as if they were all. */
  private SQLException end(SQLException failure) {
    execution.stop(failure);
    return failure;
  }

  /**
   * What the steps wrote to a wanted field of the row just kept: a Column of the field's kind that
   * fits its type, with a decimal's or time's scale applied. Null means that the source's cell
   * stands as it is, which happens only to one of the inputs, and only if it keeps its kind.
   */
  public @Nullable Column written(int field) {
    return row.written(field);
  }

  private void publish() {
    if (pending.rows > 0) {
      program.rowsSeen = seen;
      TableCounters total = program.chain.counters();
      execution.countKeptBySource(pending.addTo(total));
      pending.addTo(execution.connection.ownCounters(total));
      pending.clear();
    }
  }

  /** Publishes the counts and closes the steps' workers. Safe to call twice. */
  @Override
  public void close() {
    publish();
    while (opened > 0) {
      workers[--opened].close();
    }
    closed = true;
  }
}
