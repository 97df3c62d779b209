package io.dxtransform.itests.bench;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** Watches a {@link Client}'s heap, and the driver's count of the rows that enter its chains. */
final class UsageMeter {
  private static final AtomicLong PEAK_HEAP = new AtomicLong();
  private static long rowsBefore;

  static {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener((event, unused) -> collected(event), null, null);
    }
  }

  private UsageMeter() {}

  private static void collected(Notification event) {
    var after =
        GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
            .getGcInfo()
            .getMemoryUsageAfterGc();
    PEAK_HEAP.accumulateAndGet(
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> after.get(pool.getName()).getUsed())
            .sum(),
        Math::max);
  }

  /** The most bytes that a collection left in use, and the rows, both since the previous call. */
  static String read() throws JMException {
    // Short work causes no collection of its own.
    System.gc();
    long inUse = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    long rows = 0;
    for (ObjectName table :
        server.queryNames(new ObjectName("io.dxtransform:type=Table,*"), null)) {
      rows += (Long) server.getAttribute(table, "RowsIn");
    }
    long added = rows - rowsBefore;
    rowsBefore = rows;
    return Math.max(inUse, PEAK_HEAP.getAndSet(0)) + " " + added;
  }
}
