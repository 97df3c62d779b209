package io.dxtransform.itests.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Runs the installed programs that the tests of serve need. */
public final class Commands {
  private Commands() {}

  /** A new self-signed certificate for this host. Its key is beside it. */
  public static Path certificate(String host) throws IOException {
    Path file = Project.scratch().resolve(host + ".pem");
    String command =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=%s -addext subjectAltName=DNS:%1$s -keyout %2$s -out %3$s";
    run(command.formatted(host, keyOf(file), file).split(" "));
    return file;
  }

  public static Path keyOf(Path certificate) {
    return certificate.resolveSibling("key.pem");
  }

  /** What it printed, once it has ended with status 0. */
  static String run(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("PGPASSWORD", RunningGateway.PASSWORD);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
