package io.dxtransform.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;

/** One run of the command line, in this JVM. */
record Invocation(int status, String out, String err) {
  static Invocation of(String... args) {
    return with(new byte[0], Map.of(), args);
  }

  static Invocation with(byte[] in, Map<String, String> environment, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(new ByteArrayInputStream(in), out, err, environment, false);
    int status = Cli.run(terminal, args);
    return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  List<String> lines() {
    assertThat(status).as(err).isZero();
    return out.lines().toList();
  }

  void assertFailed(int expected, String... words) {
    assertThat(status).as(err).isEqualTo(expected);
    assertThat(err).contains(words).doesNotContain("\tat ");
  }
}
