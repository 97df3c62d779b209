package io.dxtransform.gateway.server;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.net.Limits;
import io.dxtransform.gateway.net.ServerCertificate;
import io.dxtransform.gateway.reload.WatchedFiles;
import io.dxtransform.gateway.session.Sessions;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Accepts clients, gives each a thread, and keeps the limits on time. */
public final class Listener {
  /**
   * Room for cancel requests, which come on connections of their own, and for a burst of logins.
   */
  private static final int SPARE_CONNECTIONS = 100;

  private static final Duration TICK = Duration.ofMillis(50);
  private static final Duration TIME_TO_CANCEL = Duration.ofSeconds(2);

  private final ServerSocketChannel socket;
  private final Protocol protocol;
  private final Logins logins;
  private final Sessions sessions;
  private final Limits limits;
  private final Consumer<String> log;
  private final Map<Integer, ClientConnection> clients = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder()
              .setDaemon(true)
              .setNameFormat("dxtransform-gateway-%d")
              .build());

  /** Gateways behind one load balancer start far apart, so a stray KILL seldom finds a session. */
  private int lastId = new SecureRandom().nextInt(1 << 30);

  /** Takes over a bound socket. A channel's sockets stay blocking after a read with a timeout. */
  public Listener(
      ServerSocketChannel socket,
      Protocol protocol,
      Logins logins,
      Sessions sessions,
      Limits limits,
      Consumer<String> log) {
    this.socket = socket;
    this.protocol = protocol;
    this.logins = logins;
    this.sessions = sessions;
    this.limits = limits;
    this.log = log;
  }

  /** Accepts clients until {@link #stop}. */
  public void run(@Nullable WatchedFiles<ServerCertificate> certificate, boolean requiresTls) {
    threads.execute(this::enforceTimes);
    while (socket.isOpen()) {
      try {
        accept(socket.accept().socket(), certificate, requiresTls);
      } catch (IOException | OutOfMemoryError e) {
        // Out of file descriptors or threads, the open sessions carry on and some will end.
        if (socket.isOpen()) {
          log.accept("warning: cannot accept a client: " + e.getMessage());
          Uninterruptibles.sleepUninterruptibly(TICK);
        }
      }
    }
  }

  private void accept(
      Socket accepted, @Nullable WatchedFiles<ServerCertificate> certificate, boolean requiresTls)
      throws IOException {
    int id = nextId();
    try {
      ClientConnection client =
          new ClientConnection(
              id,
              accepted,
              limits,
              certificate == null ? null : certificate.current(),
              requiresTls);
      if (clients.size() >= limits.sessions() + SPARE_CONNECTIONS) {
        dropOneThatIsLoggingIn();
      }
      clients.put(id, client);
      threads.execute(() -> serve(client));
    } catch (IOException | OutOfMemoryError e) {
      clients.remove(id);
      accepted.close();
      throw e;
    }
  }

  private int nextId() {
    do {
      lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
    } while (clients.containsKey(lastId));
    return lastId;
  }

  /** The oldest from the host that has most goes, so that one host cannot keep the others out. */
  private void dropOneThatIsLoggingIn() {
    clients.values().stream()
        .filter(client -> !client.isLoggedIn())
        .collect(Collectors.groupingBy(ClientConnection::host))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .map(
            ofHost ->
                Collections.min(
                    ofHost, Comparator.comparingLong(ClientConnection::loginStartNanos)))
        .ifPresent(this::drop);
  }

  private void drop(ClientConnection client) {
    client.abort();
    clients.remove(client.id());
  }

  private void serve(ClientConnection client) {
    try (client) {
      try {
        protocol.serve(client, logins, sessions);
      } finally {
        sessions.closeOf(client);
      }
    } catch (IOException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A client's connection failed", e);
    } catch (RuntimeException | Error e) {
      // The message is left out, since it may quote a raw value.
      log.accept(
          "warning: the connection from "
              + client.address()
              + " ended with "
              + e.getClass().getName()
              + Arrays.stream(e.getStackTrace())
                  .limit(8)
                  .map(frame -> "\n  at " + frame)
                  .collect(Collectors.joining()));
    } finally {
      clients.remove(client.id());
    }
  }

  private void enforceTimes() {
    long loginNanos = limits.loginTime().toNanos();
    while (socket.isOpen()) {
      Uninterruptibles.sleepUninterruptibly(TICK);
      try {
        for (ClientConnection client : clients.values()) {
          if (loginNanos > 0
              && !client.isLoggedIn()
              && System.nanoTime() - client.loginStartNanos() > loginNanos) {
            drop(client);
          }
        }
        sessions.enforceTimes(threads);
      } catch (OutOfMemoryError e) {
        log.accept("warning: the limits on time are kept late: " + e.getMessage());
      }
    }
  }

  /** The open connections, logged in or not. */
  public int connections() {
    return clients.size();
  }

  /**
   * Lets running statements end, for at most the given time, and closes each session once it is
   * idle. Until then it still accepts clients, since a cancel request needs that.
   */
  public void stop(Duration patience) throws IOException {
    sessions.stop();
    if (!awaitNoSessions(patience)) {
      log.accept("Cancelling the statements of " + sessions.count() + " sessions.");
      sessions.cancelAll(threads);
      awaitNoSessions(TIME_TO_CANCEL);
    }
    socket.close();
    clients.values().forEach(ClientConnection::abort);
  }

  private boolean awaitNoSessions(Duration patience) {
    long start = System.nanoTime();
    while (sessions.count() > 0 && System.nanoTime() - start < patience.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(TICK);
    }
    return sessions.count() == 0;
  }
}
