package io.dxtransform.itests.steady;

import com.sun.management.UnixOperatingSystemMXBean;
import io.dxtransform.itests.fixture.Rows;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import javax.management.ObjectName;

/**
 * A client for a child JVM. It connects, queries and closes again and again, and prints how much
 * its threads, open files, class loaders and heap in KiB grew after a warm-up.
 */
public final class Churn {
  /** Where this stands in the rules, each connect is preceded by an edit. */
  static final String EDITION = "EDITION";

  private static final int WARM_UP = 30;

  private Churn() {}

  /** Takes the URL, its rules file, the number of connects, a query and the one row it gives. */
  public static void main(String[] args) throws Exception {
    Path rules = Path.of(args[1]);
    String template = Files.readString(rules);
    long[] before = {};
    for (int i = 0; i < WARM_UP + Integer.parseInt(args[2]); i++) {
      before = i == WARM_UP ? held() : before;
      if (template.contains(EDITION)) {
        Files.writeString(rules, template.replace(EDITION, "" + (1000 + i)));
      }
      // The statement is left for the connection to close, as DataX leaves it.
      try (Connection connection = DriverManager.getConnection(args[0])) {
        Statement statement = connection.createStatement();
        statement.setQueryTimeout(600);
        List<String> rows = Rows.of(statement.executeQuery(args[3]));
        if (!rows.equals(List.of(args[4].replace(EDITION, "" + (1000 + i))))) {
          throw new AssertionError("Connect " + i + " gave " + rows);
        }
      }
    }
    long[] after = held();
    for (int i = 0; i < after.length; i++) {
      System.out.println(after[i] - before[i]);
    }
  }

  private static String diagnose(String command) throws Exception {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {null},
                new String[] {String[].class.getName()});
  }

  private static long[] held() throws Exception {
    // Files are counted first, since a collection closes those that were only forgotten.
    long files =
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount();
    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(50);
    }
    // The histogram counts live objects, where the heap's use has other threads' newest garbage
    // too.
    String histogram = diagnose("gcClassHistogram").strip();
    long heap = Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    String loaders = diagnose("vmClassloaderStats");
    return new long[] {
      Thread.getAllStackTraces().size(),
      files,
      loaders.lines().filter(line -> line.startsWith("0x") && !line.contains("reflect.")).count(),
      heap / 1024
    };
  }
}
