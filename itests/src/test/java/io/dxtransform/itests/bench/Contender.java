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

  /** The most heap that a collection left in use, and the rows that went through steps. */
  record Usage(long heapBytes, long transformedRows) {}

  /** A statement was refused or failed. */
  static final class NoAnswer extends IOException {
    NoAnswer(String reason) {
      super(reason);
    }
  }

  private final List<String> options = new ArrayList<>();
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
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, Client.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .redirectError(
            ProcessBuilder.Redirect.appendTo(Project.file("itests/target/benchmark.err").toFile()));
  }

  /** Starts the client's JVM with these options too. */
  Contender with(String... jvmOptions) {
    options.addAll(List.of(jvmOptions));
    return this;
  }

  Reading run(Work work, boolean checking) throws IOException {
    String sql = work.sql().replaceAll("\\s+", " ");
    long[] answer =
        ask(url, work.style().name(), sql, "" + work.times(), "" + checking, "" + work.highest());
    return new Reading(answer[0], answer[1]);
  }

  /** What the client has used since the previous call. */
  Usage usage() throws IOException {
    long[] answer = ask(Client.USAGE);
    return new Usage(answer[0], answer[1]);
  }

  private long[] ask(String... request) throws IOException {
    if (process == null) {
      process = java().start();
      answers = process.inputReader();
    }
    process.outputWriter(StandardCharsets.UTF_8).append(String.join("\t", request) + "\n").flush();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(Client.FAILED)) {
        throw new NoAnswer(line.substring(Client.FAILED.length()));
      } else if (line.matches("\\d+ -?\\d+")) {
        return Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
      }
    }
    throw new NoAnswer("the client's JVM ended; see itests/target/benchmark.err");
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
