package io.dxtransform.chain.runtime;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.chain.Cells;
import io.dxtransform.chain.Run;
import io.dxtransform.chain.metrics.Tally;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.Row;
import io.dxtransform.step.Worker;
import io.dxtransform.value.Formats;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The row loop. A kept row costs one counter here; the rest happens per batch or per lost row. */
final class ProgramRun implements Run {
  private static final int BATCH = 4096;

  /** One row in so many is timed, after as many first rows that all are. A power of two. */
  private static final int SAMPLE = 128;

  /**
   * A step that took longer stands only for itself, and the next row is timed too. So a pause of
   * the JVM is not multiplied, and a step that is always slow is timed on every row.
   */
  private static final long SLOW_NANOS = 50_000;

  private final BoundProgram program;
  private final StatementAccount account;
  private final Row row;
  private final @Nullable Formats formats;
  private final Worker[] workers;
  private final Batch batch;
  private boolean closed;
  private boolean slow;
  private int opened;
  private long seen;

  ProgramRun(BoundProgram program, StatementAccount account, Cells cells) {
    this.program = program;
    this.account = account;
    BoundChain chain = program.chain;
    row = new Row(cells, account, chain.fields().size(), program.touched);
    formats = chain.formats.equals(Formats.DEFAULT) ? null : chain.formats;
    workers = new Worker[program.links.length];
    batch = new Batch(program.links);
    seen = program.rowsSeen;
    try {
      for (Link link : program.links) {
        workers[opened] = link.step.open(row);
        opened++;
      }
    } catch (ConfigException e) {
      account.stop(SqlState.STEP_FAILED.error(String.valueOf(e.getMessage())));
    }
  }

  @Override
  public boolean accept() throws SQLException {
    if (batch.rows == BATCH) {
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

  @Override
  public boolean wouldAccept() throws SQLException {
    return transform(false, 0);
  }

  private boolean transform(boolean counts, int weight) throws SQLException {
    account.checkRunning();
    if (closed) {
      throw SqlState.WRONG_STATE.error("The result is closed.");
    }
    row.reset();
    if (formats == null) {
      return runSteps(counts, weight);
    }
    Formats outer = Formats.enforce(formats);
    try {
      return runSteps(counts, weight);
    } finally {
      Formats.enforce(outer);
    }
  }

  private boolean runSteps(boolean counts, int weight) throws SQLException {
    for (int i = 0; i < workers.length; i++) {
      try {
        if (!(weight == 0 ? workers[i].apply(row) : timed(i, weight))) {
          if (counts) {
            batch.filtered(i);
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
      batch.rows++;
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
      batch.spent(step, nanos > SLOW_NANOS ? nanos : nanos * weight);
    }
  }

  /** Deals with what a step threw, and returns whether the row goes on. */
  private boolean recover(int step, Throwable thrown, boolean counts) throws SQLException {
    SQLException failure = row.failure();
    if (failure != null) {
      throw end(failure);
    }
    Link link = program.links[step];
    StepFailure incident =
        new StepFailure(
            program.chain, link, thrown, workers[step].lineOf(thrown), account.policy());
    // A step that was taken never to throw is not run for every statement, so it may not decide
    // which rows exist.
    if (link.onError == OnError.FAIL || !link.mayThrow || incident.isFatal()) {
      throw end(incident.toSqlException());
    }
    if (link.onError == OnError.NULL) {
      row.forgive();
      row.set(
          link.effects.column(),
          ColumnCoercer.nullOf(Objects.requireNonNull(link.column).type().kind()));
      return true;
    }
    if (counts) {
      batch.dirty(step);
      account.reportDirty(incident, row);
    }
    return false;
  }

  /** A client that reads on after the error must not get the other rows as if they were all. */
  private SQLException end(SQLException failure) {
    account.stop(failure);
    return failure;
  }

  @Override
  public @Nullable Column written(int field) {
    return row.written(field);
  }

  private void publish() {
    if (batch.rows > 0) {
      program.rowsSeen = seen;
      Tally total = program.chain.tally();
      account.countKept(batch.addTo(total));
      batch.addTo(account.connection().tallyLike(total));
      batch.clear();
    }
  }

  @Override
  public void close() {
    publish();
    while (opened > 0) {
      workers[--opened].close();
    }
    closed = true;
  }
}
