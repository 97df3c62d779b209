package io.dxtransform.chain;

import io.dxtransform.chain.metrics.Counters;
import io.dxtransform.chain.metrics.TableCounters;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.step.StepDefinition;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection's row counts, dirty log and plugin instances. Safe across threads. */
public final class RowAccounting implements AutoCloseable {
  private final RunSettings settings;
  final DirtyLog log;

  /** In a trial, why the step at each position first failed. It takes the log's place. */
  final @Nullable Map<Integer, String> trialFailures;

  private final Deque<StepDefinition> connected = new ArrayDeque<>();
  private final ConcurrentMap<TableCounters, TableCounters> counters = new ConcurrentHashMap<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  public RowAccounting(RunSettings settings, @Nullable Path dirtyLog, List<StepDefinition> steps) {
    this.settings = settings;
    log = new DirtyLog(dirtyLog);
    trialFailures = null;
    try {
      for (StepDefinition step : steps) {
        step.connect();
        connected.push(step);
      }
    } catch (ConfigException e) {
      connected.forEach(StepDefinition::disconnect);
      throw e;
    }
  }

  /**
   * For a trial of one chain, which has no error limit and logs nothing. The map gets, by position,
   * why each step first made a row dirty, without any value.
   */
  public RowAccounting(Map<Integer, String> trialFailures) {
    settings = new RunSettings();
    log = new DirtyLog(null);
    this.trialFailures = trialFailures;
  }

  /** What this connection has counted of the step at a position in a chain. */
  public Counters counters(Chain chain, int position) {
    return ownCounters(chain.counters()).step(position);
  }

  /** This connection's own counters for the table of these JVM-wide ones. */
  TableCounters ownCounters(TableCounters total) {
    TableCounters own = counters.get(total);
    return own == null ? counters.computeIfAbsent(total, TableCounters::blank) : own;
  }

  /** Starts a statement. It is cheap, since every key lookup starts one. */
  public Execution begin() {
    return new Execution(this, settings);
  }

  public long rowsIn() {
    return sum(Counters::getRowsIn);
  }

  public long rowsOut() {
    return sum(Counters::getRowsOut);
  }

  public long rowsFiltered() {
    return sum(Counters::getRowsFiltered);
  }

  public long rowsDirty() {
    return sum(Counters::getRowsDirty);
  }

  private long sum(ToLongFunction<Counters> count) {
    return counters.values().stream().map(TableCounters::table).mapToLong(count).sum();
  }

  /** Logs the counts at FINE, and releases the plugins. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    connected.forEach(StepDefinition::disconnect);
    if (!counters.isEmpty()) {
      Logger.getLogger("io.dxtransform")
          .fine(
              () ->
                  counters.values().stream()
                      .map(TableCounters::toString)
                      .sorted()
                      .collect(Collectors.joining(", ", "Connection closed. ", "")));
    }
  }
}
