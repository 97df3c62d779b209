package io.dxtransform.gateway.metrics;

import io.dxtransform.error.SqlState;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the gateway has done since it started. No label holds a user's name or any SQL. */
public final class GatewayMetrics {
  /** The upper bounds of the histogram of statement times, in milliseconds. */
  private static final long[] BOUNDS = {1, 10, 100, 1_000, 10_000, 100_000};

  private final LongAdder logins = new LongAdder();
  private final LongAdder failedLogins = new LongAdder();
  private final LongAdder statements = new LongAdder();
  private final LongAdder refusals = new LongAdder();
  private final LongAdder errors = new LongAdder();
  private final LongAdder rows = new LongAdder();
  private final LongAdder nanos = new LongAdder();
  private final LongAdder[] byTime =
      Stream.generate(LongAdder::new).limit(BOUNDS.length + 1).toArray(LongAdder[]::new);

  public void countLogin(boolean succeeded) {
    (succeeded ? logins : failedLogins).increment();
  }

  /** The state is null for a statement that succeeded. */
  public void countStatement(long rowsSent, long nanosTaken, @Nullable String sqlState) {
    (sqlState == null ? statements : SqlState.REFUSED.code().equals(sqlState) ? refusals : errors)
        .increment();
    rows.add(rowsSent);
    nanos.add(nanosTaken);
    int bucket = 0;
    while (bucket < BOUNDS.length && nanosTaken > BOUNDS[bucket] * 1_000_000) {
      bucket++;
    }
    byTime[bucket].increment();
  }

  public void writeTo(Exposition out) {
    out.family("logins_total", "counter", "Logins, by whether they led to a session.");
    out.sample("{outcome=\"ok\"}", logins.sum());
    out.sample("{outcome=\"failed\"}", failedLogins.sum());
    out.family("statements_total", "counter", "Statements that have ended.");
    out.sample("{outcome=\"ok\"}", statements.sum());
    out.sample("{outcome=\"refused\"}", refusals.sum());
    out.sample("{outcome=\"error\"}", errors.sum());
    out.family("rows_total", "counter", "Rows sent to clients.");
    out.sample("", rows.sum());
    out.family("statement_seconds", "histogram", "How long statements took.");
    long count = 0;
    for (int bucket = 0; bucket < byTime.length; bucket++) {
      count += byTime[bucket].sum();
      out.sample(
          "_bucket{le=\"" + (bucket < BOUNDS.length ? BOUNDS[bucket] / 1e3 : "+Inf") + "\"}",
          count);
    }
    out.sample("_sum", nanos.sum() / 1e9);
    out.sample("_count", count);
  }
}
