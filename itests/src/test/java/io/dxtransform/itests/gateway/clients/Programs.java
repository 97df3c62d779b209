package io.dxtransform.itests.gateway.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Finds and runs the clients that are programs. */
final class Programs {
  private static final int PATIENCE_MINUTES = 10;

  private Programs() {}

  /** A file in {@code gateway-clients}. Scripts run where they are, beside what npm installs. */
  static Path resource(String name) {
    return Project.file("itests/src/test/gateway-clients/" + name);
  }

  /** The install that a variable names. Without one the test is reported as skipped. */
  static Path home(String variable) {
    String home = System.getenv().getOrDefault(variable, "");
    if (home.isEmpty()) {
      System.out.println("A test is skipped, as " + variable + " is not set.");
    }
    assumeTrue(!home.isEmpty(), variable + " is not set");
    return Path.of(home);
  }

  /** Returns standard output and standard error as one text, once the status is seen to be 0. */
  static String run(List<String> command, Map<String, String> variables, String input)
      throws IOException {
    Path in = Project.write("in", input);
    Path out = in.resolveSibling("out");
    ProcessBuilder builder = new ProcessBuilder(command).directory(in.getParent().toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "TZ", "UTC"));
    builder.environment().putAll(variables);
    builder.redirectInput(in.toFile()).redirectErrorStream(true).redirectOutput(out.toFile());
    Process process = builder.start();
    try {
      process.onExit().completeOnTimeout(process, PATIENCE_MINUTES, TimeUnit.MINUTES).join();
      // Latin-1 reads any bytes, such as those of a binary COPY.
      String output = Files.readString(out, StandardCharsets.ISO_8859_1);
      assertThat(!process.isAlive() && process.exitValue() == 0)
          .withFailMessage(
              "%s hung or failed. The end of %s:%n%s",
              command, out, output.substring(Math.max(0, output.length() - 3000)))
          .isTrue();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }
}
