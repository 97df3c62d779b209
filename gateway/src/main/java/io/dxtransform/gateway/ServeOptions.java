package io.dxtransform.gateway;

import com.google.common.net.HostAndPort;
import io.dxtransform.gateway.login.LdapOptions;
import io.dxtransform.gateway.net.Limits;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code serve}. A wrong one is an IllegalArgumentException. */
public final class ServeOptions {
  private static final Pattern TIME = Pattern.compile("(\\d{1,6})(ms|s|m|h|)");

  @Option(
      names = "--url",
      paramLabel = "URL",
      required = true,
      description = "The source's JDBC URL: PostgreSQL, MySQL or MariaDB.")
  String url = "";

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description =
          "The source's login. Its password comes from DXTRANSFORM_PASSWORD, or from a prompt.")
  public @Nullable String user;

  @Option(names = "--config", paramLabel = "FILE", required = true, description = "The rules file.")
  String config = "";

  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      description = "A variable for the rules. May be repeated.")
  Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = "--users",
      paramLabel = "FILE",
      description = "The users file, which \"user add\" writes.")
  @Nullable Path users;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where clients connect. Default: ${DEFAULT-VALUE}")
  String listen = "127.0.0.1:6543";

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "The gateway's PEM certificate, followed by its chain.")
  @Nullable Path tlsCertificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its PEM key. Default: the certificate's file.")
  @Nullable Path tlsKey;

  @Option(
      names = "--no-tls",
      description = "Serves beyond loopback without TLS, since something in front provides it.")
  boolean noTls;

  @Mixin LdapOptions ldap = new LdapOptions();

  @Option(
      names = "--metrics",
      paramLabel = "HOST:PORT",
      description = "Where HTTP serves /metrics and /health.")
  @Nullable String metrics;

  @Option(
      names = "--max-sessions",
      paramLabel = "N",
      description = "The most sessions at once. Default: ${DEFAULT-VALUE}")
  int maxSessions = 500;

  @Option(
      names = "--max-message",
      paramLabel = "MIB",
      description = "The longest message from a client, in MiB. Default: ${DEFAULT-VALUE}")
  int maxMessage = 64;

  @Option(
      names = "--login-timeout",
      paramLabel = "TIME",
      description =
          "The time to log in, as in 500ms, 30s, 5m or 2h. 0 is no limit. Default: ${DEFAULT-VALUE}")
  String loginTimeout = "30s";

  @Option(
      names = "--idle-timeout",
      paramLabel = "TIME",
      description = "Ends a session that runs nothing for this long. Default: no limit")
  String idleTimeout = "0";

  @Option(
      names = "--statement-timeout",
      paramLabel = "TIME",
      description = "Cancels a statement that runs this long. Default: no limit")
  String statementTimeout = "0";

  @Option(
      names = "--shutdown-timeout",
      paramLabel = "TIME",
      description = "How long SIGTERM waits for running statements. Default: ${DEFAULT-VALUE}")
  String shutdownTimeout = "30s";

  /** Checks how the options fit together. */
  void check() {
    require(
        users != null || ldap.url != null,
        "Name the users with --users or --ldap-url. \"dxtransform user add\" writes the file.");
    require(tlsKey == null || tlsCertificate != null, "--tls-key needs --tls-cert.");
    require(
        isLoopback() || tlsCertificate != null || noTls,
        "Other machines can reach "
            + listen
            + ", so it needs TLS. Give --tls-cert and --tls-key, or --no-tls if something in front provides it.");
    require(ldap.url != null || ldap.bind == null, "--ldap-bind needs --ldap-url.");
    require(
        ldap.url == null || tlsCertificate != null,
        "--ldap-url needs --tls-cert, since passwords for LDAP travel only under TLS.");
    require(
        ldap.url == null || users == null || ldap.names != null,
        "With both --users and --ldap-url, --ldap-names must say which names log in by LDAP.");
    require(maxSessions >= 1 && maxSessions <= 100_000, "--max-sessions takes 1 to 100000.");
    require(maxMessage >= 1 && maxMessage <= 1024, "--max-message takes 1 to 1024.");
  }

  boolean requiresTls() {
    return !isLoopback() && !noTls;
  }

  private boolean isLoopback() {
    return listenAddress().getAddress().isLoopbackAddress();
  }

  InetSocketAddress listenAddress() {
    return address("--listen", listen);
  }

  Limits limits() {
    return new Limits(
        maxSessions,
        maxMessage << 20,
        time("--login-timeout", loginTimeout),
        time("--idle-timeout", idleTimeout),
        time("--statement-timeout", statementTimeout));
  }

  /** A port alone is one on loopback. */
  static InetSocketAddress address(String option, String text) {
    String usage = option + " takes HOST:PORT, as in 127.0.0.1:6543.";
    require(text.matches("(([^:\\[\\]]+|\\[.+]):)?\\d{1,5}"), usage);
    HostAndPort parts = HostAndPort.fromString(text.contains(":") ? text : "127.0.0.1:" + text);
    InetSocketAddress address = new InetSocketAddress(parts.getHost(), parts.getPort());
    require(!address.isUnresolved(), option + ": there is no host " + parts.getHost() + ".");
    return address;
  }

  /** A number alone is seconds. */
  static Duration time(String option, String text) {
    Matcher parts = TIME.matcher(text);
    require(parts.matches(), option + " takes a time such as 500ms, 30s, 5m or 2h.");
    long number = Long.parseLong(parts.group(1));
    return switch (parts.group(2)) {
      case "ms" -> Duration.ofMillis(number);
      case "m" -> Duration.ofMinutes(number);
      case "h" -> Duration.ofHours(number);
      default -> Duration.ofSeconds(number);
    };
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
