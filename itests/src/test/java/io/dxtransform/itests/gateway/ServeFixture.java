package io.dxtransform.itests.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One masked table, and the looks at a gateway that the tests of serve share. */
final class ServeFixture {
  static final String RULES =
      """
      {"roles": {"support": {"members": ["sue"], "groups": ["CN=Support, dc=corp"]}},
       "tables": {"people": {"transformer": [
         {"name": "dx_mask", "parameter": {"column": "phone"}, "except": ["support"]}]}},
       "audit": {"path": "audit.jsonl"}}
      """;
  static final String RAW = "13812345678";
  static final String MASKED = "***********";

  private ServeFixture() {}

  /** Makes the table, and gives a login that may read it. */
  static Database reader(Database db) throws SQLException {
    db.script(
        "create table people (phone varchar(20), name text); insert into people values ('"
            + RAW
            + "', 'Al')");
    return db.newUser("people");
  }

  /** With metrics, and in a JVM that starts quickly. */
  static RunningGateway.Builder gatewayOn(Database reader) {
    return RunningGateway.on(reader, RULES)
        .options("--metrics", "127.0.0.1:0")
        .jvmOptions("-XX:TieredStopAtLevel=1");
  }

  static String phone(Connection connection) throws SQLException {
    return Rows.of(connection, "select phone from people").get(0);
  }

  static String phone(RunningGateway gateway, String user, String... properties)
      throws SQLException {
    try (Connection connection = gateway.connect(user, properties)) {
      return phone(connection);
    }
  }

  static SQLException failureOf(ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).isNotNull();
    return failure;
  }

  /** The status and the text of a page of {@code --metrics}. */
  static String page(RunningGateway gateway, String path) throws IOException {
    String port = gateway.awaitLog("health are on port (\\d+)").group(1);
    HttpURLConnection http =
        (HttpURLConnection) URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
    int status = http.getResponseCode();
    try (InputStream body = status == 200 ? http.getInputStream() : http.getErrorStream()) {
      return status + " " + new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** A metric's value, by its name without the prefix. */
  static long metric(RunningGateway gateway, String name) throws IOException {
    String start = "dxtransform_" + name + " ";
    String line =
        page(gateway, "/metrics")
            .lines()
            .filter(each -> each.startsWith(start))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.substring(start.length()));
  }

  /** Waits until it holds. The test's timeout ends the wait. */
  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }
}
