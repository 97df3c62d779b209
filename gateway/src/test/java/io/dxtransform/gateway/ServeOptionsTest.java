package io.dxtransform.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dxtransform.gateway.net.Limits;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Nothing here listens or connects. */
class ServeOptionsTest {
  private static ServeOptions checked(String arguments) {
    ServeOptions options =
        CommandLine.populateCommand(
            new ServeOptions(), ("--url u --config c " + arguments).split(" "));
    options.check();
    options.limits();
    return options;
  }

  @ParameterizedTest
  @CsvSource({
    "--users u, false",
    "--users u --listen 7000 --tls-cert c, false",
    "--users u --listen [::1]:7000, false",
    "--users u --listen 0.0.0.0:7000 --tls-cert c, true",
    "--users u --listen 0.0.0.0:7000 --no-tls, false"
  })
  void tlsIsRequiredBeyondLoopback(String arguments, boolean required) {
    assertThat(checked(arguments).requiresTls()).isEqualTo(required);
  }

  @ParameterizedTest
  @CsvSource({
    "--no-tls, Name the users",
    "--users u --listen 0.0.0.0:7000, so it needs TLS",
    "--users u --listen [::]:7000, so it needs TLS",
    "--users u --listen localhost, --listen takes HOST:PORT",
    "--users u --tls-key k, --tls-key needs --tls-cert",
    "--ldap-url l --no-tls, --ldap-url needs --tls-cert",
    "--ldap-url l --tls-cert c --users u, --ldap-names must say",
    "--users u --max-message 2048, --max-message takes 1 to 1024",
    "--users u --idle-timeout soon, --idle-timeout takes a time"
  })
  void aMistakeIsNamed(String arguments, String message) {
    assertThatThrownBy(() -> checked(arguments))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void timesHaveUnits() {
    assertThat(
            checked("--users u --login-timeout 5 --idle-timeout 2h --statement-timeout 500ms")
                .limits())
        .isEqualTo(
            new Limits(
                500, 64 << 20, Duration.ofSeconds(5), Duration.ofHours(2), Duration.ofMillis(500)));
  }
}
