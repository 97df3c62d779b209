package io.dxtransform.chain.metrics;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** This JVM's tallies, which outlive the connections that feed them. */
public final class Registry {
  private static final Map<List<String>, Tally> TALLIES = new HashMap<>();

  /** Starting the MBean server takes longer than a connect, so a passing thread does it. */
  private static final Executor REGISTRAR =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            Thread thread = new Thread(task, "dxtransform-jmx");
            thread.setDaemon(true);
            thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
            return thread;
          });

  private Registry() {}

  /** The tally of a table under a rules file. It starts afresh when the steps have changed. */
  public static synchronized Tally tally(String rules, String table, List<String> steps) {
    List<String> key = Arrays.asList(rules, table);
    Tally old = TALLIES.get(key);
    if (old != null && old.stepNames().equals(steps)) {
      return old;
    }
    Tally tally = new Tally(table, steps);
    TALLIES.put(key, tally);
    int oldSteps = old == null ? 0 : old.stepNames().size();
    // Made here, since the host may close our class loader before the thread gets to it.
    REGISTRAR.execute(new Beans(rules, tally, oldSteps));
    return tally;
  }
}
