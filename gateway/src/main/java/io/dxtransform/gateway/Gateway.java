package io.dxtransform.gateway;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.dxtransform.gateway.login.Directory;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.login.Users;
import io.dxtransform.gateway.login.UsersFile;
import io.dxtransform.gateway.metrics.Exposition;
import io.dxtransform.gateway.metrics.GatewayMetrics;
import io.dxtransform.gateway.metrics.MetricsServer;
import io.dxtransform.gateway.net.Limits;
import io.dxtransform.gateway.net.ServerCertificate;
import io.dxtransform.gateway.reload.ReloadLog;
import io.dxtransform.gateway.reload.WatchedFiles;
import io.dxtransform.gateway.server.Listener;
import io.dxtransform.gateway.server.Protocol;
import io.dxtransform.gateway.session.LiveRules;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.SideConnections;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A gateway that has checked its options, files and source, and is listening. */
public final class Gateway {
  private static final Duration RELOAD_INTERVAL = Duration.ofMillis(200);
  private static final int BACKLOG = 1024;

  private final ServeOptions options;
  private final Consumer<String> log;
  private final Duration shutdownTime;
  private final Protocol protocol;
  private final ReloadLog reloads;
  private final GatewayMetrics metrics = new GatewayMetrics();
  private final @Nullable WatchedFiles<Users> users;
  private final @Nullable WatchedFiles<ServerCertificate> certificate;
  private final SideConnections side;
  private final LiveRules rules;
  private final Sessions sessions;
  private final Listener listener;
  private final int port;
  private final @Nullable MetricsServer metricsServer;

  /**
   * @param password the source's, unless the URL has it or none is needed
   * @param log gets a line for each thing that an operator should know
   * @throws IllegalArgumentException if an option is wrong
   * @throws IOException if a file cannot be read, or an address is taken
   * @throws SQLException if the source, its login or the rules will not do
   */
  public Gateway(ServeOptions options, @Nullable String password, Consumer<String> log)
      throws IOException, SQLException {
    options.check();
    this.options = options;
    this.log = log;
    Limits limits = options.limits();
    shutdownTime = ServeOptions.time("--shutdown-timeout", options.shutdownTimeout);
    InetSocketAddress metricsAddress =
        options.metrics == null ? null : ServeOptions.address("--metrics", options.metrics);
    protocol = Protocols.of(options.url, sourceLogin(options, password));
    reloads = new ReloadLog(log);
    Directory directory = options.ldap.url == null ? null : new Directory(options.ldap, log);
    users = watchUsers(options.users, reloads);
    certificate = watchCertificate(options, reloads);

    RealDriver driver = protocol.sourceDriver();
    try (Connection source = driver.connect()) {
      protocol.checkSource(source);
    }
    // The gateway's own share keeps them open between sessions.
    side = SideConnections.join(driver);
    // Without a user to try the rules for, 0 fits a column of text and one of numbers.
    rules =
        new LiveRules(
            options.config, options.variables, driver, () -> firstUser().orElse("0"), reloads);
    sessions = new Sessions(driver, rules, limits.sessions(), metrics, log);

    ServerSocketChannel socket = bind(options.listenAddress());
    port = socket.socket().getLocalPort();
    Logins logins = new Logins(users, directory, sessions.loginAudit());
    listener = new Listener(socket, protocol, logins, sessions, limits, log);
    try {
      metricsServer =
          metricsAddress == null
              ? null
              : new MetricsServer(metricsAddress, this::writeMetrics, this::fault);
    } catch (BindException e) {
      throw cannotListen(Objects.requireNonNull(metricsAddress), e);
    }
  }

  private static @Nullable WatchedFiles<Users> watchUsers(@Nullable Path file, ReloadLog reloads)
      throws IOException {
    return file == null
        ? null
        : new WatchedFiles<>("users", List.of(file), new UsersFile(file)::read, reloads);
  }

  private static @Nullable WatchedFiles<ServerCertificate> watchCertificate(
      ServeOptions options, ReloadLog reloads) throws IOException {
    Path chain = options.tlsCertificate;
    if (chain == null) {
      return null;
    }
    Path key = Objects.requireNonNullElse(options.tlsKey, chain);
    return new WatchedFiles<>(
        "certificate", List.of(chain, key), () -> ServerCertificate.read(chain, key), reloads);
  }

  private static Properties sourceLogin(ServeOptions options, @Nullable String password) {
    Properties properties = new Properties();
    if (options.user != null) {
      properties.setProperty("user", options.user);
    }
    if (password != null) {
      properties.setProperty("password", password);
    }
    return properties;
  }

  private static ServerSocketChannel bind(InetSocketAddress address) throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open();
    try {
      return socket.bind(address, BACKLOG);
    } catch (IOException e) {
      socket.close();
      throw cannotListen(address, e);
    }
  }

  private static IOException cannotListen(InetSocketAddress address, IOException cause) {
    return new IOException(
        "Cannot listen on "
            + HostAndPort.fromParts(address.getHostString(), address.getPort())
            + ": "
            + cause.getMessage()
            + ".",
        cause);
  }

  private Optional<String> firstUser() {
    return users == null ? Optional.empty() : users.current().names().stream().findFirst();
  }

  /** Says how to connect, and serves clients until {@link #stop} is done. */
  public void run() {
    InetSocketAddress address = options.listenAddress();
    String host = address.getAddress().isAnyLocalAddress() ? "localhost" : address.getHostString();
    if (metricsServer != null) {
      log.accept("Metrics and health are on port " + metricsServer.port() + ".");
    }
    log.accept(
        "Listening on "
            + HostAndPort.fromParts(address.getHostString(), port)
            + ". Connect with:\n  "
            + protocol.connectCommand(host, port, firstUser().orElse("NAME"), certificate != null));
    if (users != null) {
      keepReloading(users::refresh);
    }
    if (certificate != null) {
      keepReloading(certificate::refresh);
    }
    keepReloading(rules::refresh);
    listener.run(certificate, options.requiresTls());
  }

  /** Each has a thread, so that a slow trial of new rules does not keep a removed user in. */
  private void keepReloading(Runnable refresh) {
    Thread thread = new Thread(() -> reloadUntilStopped(refresh), "dxtransform-reload");
    thread.setDaemon(true);
    thread.start();
  }

  private void reloadUntilStopped(Runnable refresh) {
    while (!sessions.isStopping()) {
      Uninterruptibles.sleepUninterruptibly(RELOAD_INTERVAL);
      try {
        refresh.run();
      } catch (RuntimeException | Error e) {
        log.accept("warning: a reload failed: " + e);
      }
    }
  }

  /** Lets running statements end, and closes every session. */
  public void stop() {
    log.accept("Stopping.");
    try {
      listener.stop(shutdownTime);
    } catch (IOException e) {
      log.accept("warning: the listening socket failed to close: " + e.getMessage());
    }
    if (metricsServer != null) {
      metricsServer.close();
    }
    side.leave();
  }

  private Optional<String> fault() {
    if (sessions.isStopping()) {
      return Optional.of("stopping");
    }
    return side.reachSource() ? Optional.empty() : Optional.of("the source does not answer");
  }

  private void writeMetrics(Exposition out) {
    out.gauge("sessions", "Sessions that are logged in.", sessions.count());
    out.gauge("sessions_max", "The limit on sessions.", options.maxSessions);
    out.gauge("connections", "Open client connections, logged in or not.", listener.connections());
    metrics.writeTo(out);
    out.family(
        "reload_broken", "gauge", "1 while an edit is broken, and the last good version serves.");
    reloads.forEach((what, broken) -> out.sample("{file=\"" + what + "\"}", broken ? 1 : 0));
    Runtime jvm = Runtime.getRuntime();
    out.gauge("heap_bytes", "Heap in use, garbage included.", jvm.totalMemory() - jvm.freeMemory());
  }
}
