package io.dxtransform.chain.runtime;

import io.dxtransform.chain.Execution;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.chain.metrics.Counters;
import io.dxtransform.chain.metrics.Tally;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.step.Definition;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection's tallies, its dirty log, and its hold on the plugins. */
public final class ConnectionAccount implements RowAccounting {
  private final Policy policy;
  private final DirtyLog log;
  private final Deque<Definition> connected = new ArrayDeque<>();
  private final ConcurrentMap<Tally, Tally> tallies = new ConcurrentHashMap<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  public ConnectionAccount(Policy policy, @Nullable Path dirtyLog, List<Definition> steps) {
    this.policy = policy;
    log = new DirtyLog(dirtyLog);
    try {
      for (Definition step : steps) {
        step.connect();
        connected.push(step);
      }
    } catch (ConfigException e) {
      connected.forEach(Definition::disconnect);
      throw e;
    }
  }

  DirtyLog log() {
    return log;
  }

  /** This connection's share of one of the JVM's tallies. */
  Tally tallyLike(Tally total) {
    Tally own = tallies.get(total);
    return own == null ? tallies.computeIfAbsent(total, Tally::blank) : own;
  }

  @Override
  public Execution begin() {
    return new StatementAccount(this, policy);
  }

  @Override
  public long rowsIn() {
    return sum(Counters::getRowsIn);
  }

  @Override
  public long rowsOut() {
    return sum(Counters::getRowsOut);
  }

  @Override
  public long rowsFiltered() {
    return sum(Counters::getRowsFiltered);
  }

  @Override
  public long rowsDirty() {
    return sum(Counters::getRowsDirty);
  }

  private long sum(ToLongFunction<Counters> count) {
    return tallies.values().stream().map(Tally::table).mapToLong(count).sum();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    connected.forEach(Definition::disconnect);
    if (!tallies.isEmpty()) {
      Logger.getLogger("io.dxtransform")
          .info(
              () ->
                  tallies.values().stream()
                      .map(Tally::toString)
                      .sorted()
                      .collect(Collectors.joining(", ", "Connection closed. ", "")));
    }
  }
}
