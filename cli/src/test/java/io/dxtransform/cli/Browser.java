package io.dxtransform.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Debian's Chromium, through the few WebDriver commands that the tests need. */
final class Browser {
  private static final Path DRIVER = Path.of("/usr/bin/chromedriver");
  private static final String STARTED = "started successfully on port ";
  private static final List<String> OPTIONS =
      List.of(
          "--headless",
          // Its sandbox does not start under root.
          "--no-sandbox",
          "--disable-dev-shm-usage",
          "--host-resolver-rules=MAP * ~NOTFOUND",
          "--no-proxy-server");

  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Process driver;
  private String address;

  Browser() throws IOException, InterruptedException {
    if (!Files.exists(DRIVER)) {
      System.out.println("Skipped: the HTML report's test needs Debian's chromium-driver.");
    }
    assumeTrue(Files.exists(DRIVER));
    driver = new ProcessBuilder(DRIVER.toString(), "--port=0").redirectErrorStream(true).start();
    try {
      BufferedReader output = driver.inputReader();
      String line = output.lines().filter(s -> s.contains(STARTED)).findFirst().orElseThrow();
      address = "http://127.0.0.1:" + line.split(STARTED)[1].replace(".", "") + "/session";
      Map<String, ?> chromium = Map.of("goog:chromeOptions", Map.of("args", OPTIONS));
      Object session = post("", Map.of("capabilities", Map.of("alwaysMatch", chromium)));
      address += "/" + ((JSONObject) session).getString("sessionId");
    } catch (IOException | RuntimeException | AssertionError e) {
      driver.destroy();
      throw e;
    }
  }

  void open(Path page) throws IOException, InterruptedException {
    post("/url", Map.of("url", page.toUri().toString()));
  }

  Object evaluate(String expression) throws IOException, InterruptedException {
    return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  void type(String selector, String text) throws IOException, InterruptedException {
    post(element(selector) + "/value", Map.of("text", text));
  }

  void click(String selector) throws IOException, InterruptedException {
    post(element(selector) + "/click", Map.of());
  }

  void quit() throws IOException, InterruptedException {
    try {
      send(HttpRequest.newBuilder(URI.create(address)).DELETE());
    } finally {
      driver.destroy();
    }
  }

  private String element(String selector) throws IOException, InterruptedException {
    Object found = post("/element", Map.of("using", "css selector", "value", selector));
    return "/element/" + ((JSONObject) found).values().iterator().next();
  }

  private Object post(String path, Map<String, ?> body) throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(URI.create(address + path))
            .POST(BodyPublishers.ofString(JSON.toJSONString(body))));
  }

  private Object send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(
            request.version(HttpClient.Version.HTTP_1_1).timeout(Duration.ofMinutes(2)).build(),
            BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.parseObject(response.body()).get("value");
  }
}
