package io.dxtransform.chain.metrics;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The counters of all connections of this JVM together, and their MBeans. */
public final class CounterRegistry {
  private static final Map<List<String>, TableCounters> COUNTERS = new HashMap<>();

  /** Starting the MBean server takes longer than a connect, so a short-lived thread does it. */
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

  private CounterRegistry() {}

  /**
   * The counters of a table under a rules file. They start at zero again when the steps have
   * changed.
   */
  public static synchronized TableCounters of(String rules, String table, List<String> steps) {
    List<String> key = Arrays.asList(rules, table);
    TableCounters old = COUNTERS.get(key);
    if (old != null && old.stepNames.equals(steps)) {
      return old;
    }
    TableCounters counters = new TableCounters(table, steps);
    COUNTERS.put(key, counters);
    int oldSteps = old == null ? 0 : old.stepNames.size();
    REGISTRAR.execute(() -> register(rules, counters, oldSteps));
    return counters;
  }

  /** Loads no class of ours, since the host may have closed our class loader by now. */
  private static void register(String rules, TableCounters counters, int oldSteps) {
    String table = counters.table().getName();
    String keys = ",rules=" + ObjectName.quote(rules) + ",table=" + ObjectName.quote(table);
    int steps = counters.stepNames.size();
    try {
      put("io.dxtransform:type=Table" + keys, counters.table());
      for (int i = 0; i < Math.max(steps, oldSteps); i++) {
        put("io.dxtransform:type=Step" + keys + ",step=" + i, i < steps ? counters.step(i) : null);
      }
    } catch (JMException | SecurityException e) {
      Logger.getLogger("io.dxtransform").log(Level.WARNING, "No JMX counters for " + table, e);
    }
  }

  private static void put(String name, @Nullable Counters counters) throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName objectName = new ObjectName(name);
    if (server.isRegistered(objectName)) {
      server.unregisterMBean(objectName);
    }
    if (counters != null) {
      server.registerMBean(counters, objectName);
    }
  }
}
