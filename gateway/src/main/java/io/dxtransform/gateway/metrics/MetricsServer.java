package io.dxtransform.gateway.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Answers {@code /metrics} and {@code /health} over HTTP. */
public final class MetricsServer implements AutoCloseable {
  private final HttpServer http;
  private final ExecutorService threads = Executors.newFixedThreadPool(4);

  /** Starts to listen. The fault says why the gateway cannot serve now, if it cannot. */
  public MetricsServer(
      InetSocketAddress address, Consumer<Exposition> metrics, Supplier<Optional<String>> fault)
      throws IOException {
    // Without a limit, a few clients that never finish a request would hold all the threads.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "5");
    http = HttpServer.create(address, 0);
    http.setExecutor(threads);
    http.createContext(
        "/",
        exchange -> {
          switch (exchange.getRequestURI().getPath()) {
            case "/metrics" -> {
              Exposition page = new Exposition();
              metrics.accept(page);
              send(exchange, 200, page.toString());
            }
            case "/health" -> {
              Optional<String> found = fault.get();
              send(exchange, found.isEmpty() ? 200 : 503, found.orElse("ok") + "\n");
            }
            default -> send(exchange, 404, "Try /metrics or /health.\n");
          }
        });
    http.start();
  }

  public int port() {
    return http.getAddress().getPort();
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(StandardCharsets.UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(status, head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }
}
