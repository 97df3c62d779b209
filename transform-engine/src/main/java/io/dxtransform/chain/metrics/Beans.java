package io.dxtransform.chain.metrics;

import java.lang.management.ManagementFactory;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Puts counters in the platform's MBean server. */
final class Beans implements Runnable {
  private final String rules;
  private final Tally tally;
  private final int oldSteps;

  /** The tally replaces one that had so many steps. */
  Beans(String rules, Tally tally, int oldSteps) {
    this.rules = rules;
    this.tally = tally;
    this.oldSteps = oldSteps;
  }

  @Override
  public void run() {
    String table = tally.table().getName();
    String keys = ",rules=" + ObjectName.quote(rules) + ",table=" + ObjectName.quote(table);
    int steps = tally.stepNames().size();
    try {
      put("io.dxtransform:type=Table" + keys, tally.table());
      for (int i = 0; i < Math.max(steps, oldSteps); i++) {
        put("io.dxtransform:type=Step" + keys + ",step=" + i, i < steps ? tally.step(i) : null);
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
