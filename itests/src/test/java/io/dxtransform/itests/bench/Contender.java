package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Project;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** One driver and URL, in a {@link Client} that lives for the whole benchmark. */
final class Contender implements AutoCloseable {
  /** How a client runs a statement. A scan has autocommit off and a fetch size of 1,000. */
  enum Style {
    SCAN,
    PREPARED_SCAN,
    STATEMENT,
    PREPARED,
    /** With maxRows at 200. */
    FIRST_PAGE
  }

  /** A statement, run so many times, with a new key up to the highest for each question mark. */
  record Work(Style style, String sql, int times, int highest) {
    Work(Style style, String sql, int times) {
      this(style, sql, times, 1);
    }
  }

  /** Nanoseconds, and a sum of every cell that does not depend on the order of the rows. */
  record Reading(long nanos, long sum) {}

  private final String classPath;
  private final String url;
  private Process process;
  private BufferedReader answers;

  private Contender(String classPath, String url) {
    this.classPath = classPath;
    this.url = url;
  }

  /** A real driver alone or, for one of our URLs, behind the packaged jar. */
  static Contender of(String url) throws SQLException {
    String real = url.substring(url.lastIndexOf("jdbc:"));
    List<Path> path =
        new ArrayList<>(
            List.of(
                Project.locationOf(Client.class),
                Project.locationOf(DriverManager.getDriver(real).getClass())));
    if (!real.equals(url)) {
      path.add(Project.jar());
    }
    return new Contender(
        path.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)), url);
  }

  /** ShardingSphere, which the benchmark profile puts on the tests' class path. */
  static Contender peer(Path config) {
    return new Contender(
        System.getProperty("java.class.path"), "jdbc:shardingsphere:absolutepath:" + config);
  }

  private ProcessBuilder java(String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xmx2g"));
    command.addAll(Arrays.asList(System.getProperty("benchmark.jvm", "-Xms256m").split(" ")));
    command.addAll(List.of("-cp", classPath, Client.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .redirectError(
            ProcessBuilder.Redirect.appendTo(Project.file("itests/target/benchmark.err").toFile()));
  }

  Reading run(Work work, boolean checking) throws IOException {
    if (process == null) {
      process = java().start();
      answers = process.inputReader();
    }
    String sql = work.sql().replaceAll("\\s+", " ");
    process
        .outputWriter(StandardCharsets.UTF_8)
        .append(
            String.join(
                "\t",
                url,
                work.style().name(),
                sql,
                "" + work.times(),
                "" + checking,
                work.highest() + "\n"))
        .flush();
    String line = answers.readLine();
    while (line != null && !line.matches("\\d+ -?\\d+")) {
      line = answers.readLine();
    }
    assertThat(line).as("the answer to %s; see itests/target/benchmark.err", sql).isNotNull();
    return new Reading(Long.parseLong(line.split(" ")[0]), Long.parseLong(line.split(" ")[1]));
  }

  /** The nanoseconds that a new JVM takes to read a query's rows. */
  long startUp(String sql) throws IOException {
    return time(java(url, sql));
  }

  /** The nanoseconds that the command line takes to print them. */
  long command(String sql, String format) throws IOException {
    String java = java().command().get(0);
    return time(
        java()
            .command(
                java,
                "-jar",
                Project.jar().toString(),
                "query",
                "--url",
                url,
                "--format",
                format,
                sql));
  }

  private static long time(ProcessBuilder program) throws IOException {
    long start = System.nanoTime();
    assertThat(
            program
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .onExit()
                .join()
                .exitValue())
        .isZero();
    return System.nanoTime() - start;
  }

  @Override
  public void close() {
    if (process != null) {
      try {
        process.getOutputStream().close();
      } catch (IOException e) {
        process.destroyForcibly();
      }
      process.onExit().join();
    }
  }
}
