package io.dxtransform.itests.gateway;

import static io.dxtransform.itests.gateway.ServeFixture.MASKED;
import static io.dxtransform.itests.gateway.ServeFixture.RAW;
import static io.dxtransform.itests.gateway.ServeFixture.RULES;
import static io.dxtransform.itests.gateway.ServeFixture.await;
import static io.dxtransform.itests.gateway.ServeFixture.failureOf;
import static io.dxtransform.itests.gateway.ServeFixture.metric;
import static io.dxtransform.itests.gateway.ServeFixture.phone;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits of the rules, the users and the certificate, while the gateway runs. */
@Timeout(60)
class ServeReloadTest {
  private static Database db;
  private static Path certificate;
  private static RunningGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    db = Engine.POSTGRES.create();
    certificate = Commands.certificate("localhost");
    gateway =
        ServeFixture.gatewayOn(ServeFixture.reader(db))
            .options(
                "--tls-cert",
                certificate.toString(),
                "--tls-key",
                Commands.keyOf(certificate).toString())
            .start();
  }

  @AfterAll
  static void stop() throws SQLException {
    gateway.close();
    db.close();
  }

  @BeforeEach
  void restore() throws IOException {
    save("rules.json", RULES);
    save("users.json", RunningGateway.usersFile(List.of("ann", "sue")));
  }

  /** Saves by rename, as most editors do. */
  private static void save(String name, String text) throws IOException {
    Files.move(
        Files.writeString(gateway.file("draft"), text),
        gateway.file(name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  /** Saves, and waits until the gateway has taken the edit by itself. */
  private static void edit(String name, String text) throws Exception {
    int seen = gateway.log().length();
    save(name, text);
    await(() -> gateway.log().indexOf("Reloaded", seen) >= 0);
  }

  private static void assertEnded(Connection connection, String why) {
    SQLException failure = failureOf(() -> phone(connection));
    assertThat(failure.getSQLState()).isEqualTo("57P01");
    assertThat(failure.getMessage()).contains(why);
  }

  @Test
  void losingARoleEndsThatUsersSessionsAlone() throws Exception {
    try (Connection ann = gateway.connect("ann");
        Connection sue = gateway.connect("sue")) {
      assertThat(phone(sue)).isEqualTo(RAW);
      edit("rules.json", "// sue has left support\n" + RULES.replace("sue", "sam"));

      assertEnded(sue, "its rules have changed");
      assertThat(phone(ann)).isEqualTo(MASKED);
      assertThat(phone(gateway, "sue")).isEqualTo(MASKED);
    }
  }

  @Test
  void anOpenCursorGivesNoMoreRowsUnderTheOldRules() throws Exception {
    try (Connection sue = gateway.connect("sue", "defaultRowFetchSize=1")) {
      sue.setAutoCommit(false);
      ResultSet rows =
          sue.createStatement().executeQuery("select phone from people, generate_series(1, 3)");
      assertThat(rows.next()).isTrue();
      edit("rules.json", RULES.replace(", \"except\": [\"support\"]", ""));
      assertThat(failureOf(rows::next).getSQLState()).isEqualTo("57P01");
    }
  }

  @Test
  void aRemovedUserRunsNothingMore() throws Exception {
    try (Connection ann = gateway.connect("ann");
        Connection sue = gateway.connect("sue")) {
      edit("users.json", RunningGateway.usersFile(List.of("ann", "bob")));

      assertEnded(sue, "its user was removed");
      assertThat(failureOf(() -> gateway.connect("sue")).getSQLState()).isEqualTo("28P01");
      assertThat(phone(ann)).isEqualTo(MASKED);
      assertThat(phone(gateway, "bob")).isEqualTo(MASKED);
    }
  }

  @ParameterizedTest
  @CsvSource({"people, poeple", "phone, fone", "dx_mask, dx_musk", "}}, }"})
  void aBrokenEditKeepsTheLastGoodRules(String good, String bad) throws Exception {
    try (Connection ann = gateway.connect("ann")) {
      int seen = gateway.log().length();
      Files.writeString(gateway.file("rules.json"), RULES.replace(good, bad));
      assertThat(phone(gateway, "ann")).isEqualTo(MASKED);
      assertThat(gateway.log().substring(seen))
          .contains("warning: keeping the last good rules.", "rules.json, line");
      assertThat(metric(gateway, "reload_broken{file=\"rules\"}")).isEqualTo(1);

      edit("rules.json", RULES);
      assertThat(phone(ann)).isEqualTo(MASKED);
      assertThat(metric(gateway, "reload_broken{file=\"rules\"}")).isZero();
    }
  }

  @Test
  void anEditedScriptCountsAndABrokenOneDoesNot() throws Exception {
    String script = "record.setColumn('phone', new StringColumn('%s')); return record";
    save("phone.js", script.formatted("one"));
    save(
        "rules.json",
        RULES
            .replace("dx_mask", "dx_javascript")
            .replace("\"column\": \"phone\"", "\"codeFile\": \"phone.js\""));
    try (Connection ann = gateway.connect("ann")) {
      assertThat(phone(ann)).isEqualTo("one");
      save("phone.js", script.formatted("'"));
      assertThat(phone(gateway, "ann")).isEqualTo("one");
      assertThat(phone(ann)).isEqualTo("one");

      edit("phone.js", script.formatted("two"));
      assertThat(phone(gateway, "ann")).isEqualTo("two");
      assertEnded(ann, "its rules have changed");
    }
  }

  @Test
  void aUserWhoLacksAVariableGetsNoSessionAndOthersDo() throws Exception {
    save(
        "rules.json",
        """
        {"roles": {"own": {"members": ["sue"], "vars": {"who": "Al"}}},
         "tables": {"people": {"transformer": [
           {"name": "dx_filter", "parameter": {"column": "name", "paras": ["!=", "${who}"]}}]}}}
        """);
    assertThat(phone(gateway, "sue")).isEqualTo(RAW);
    assertThat(failureOf(() -> phone(gateway, "ann")).getMessage())
        .contains("cannot apply its rules")
        .doesNotContain("rules.json");
    gateway.awaitLog("ann gets no session: .*\"who\" comes from a role");
  }

  @Test
  void newConnectionsGetARenewedCertificate() throws Exception {
    Path renewed = Commands.certificate("localhost");
    Files.copy(renewed, certificate, StandardCopyOption.REPLACE_EXISTING);
    gateway.awaitLog("keeping the last good certificate.* is not the key");
    Files.copy(
        Commands.keyOf(renewed), Commands.keyOf(certificate), StandardCopyOption.REPLACE_EXISTING);
    gateway.awaitLog("Reloaded the certificate");
    assertThat(
            phone(
                gateway,
                "ann",
                "sslmode=verify-ca",
                "sslrootcert=" + renewed,
                "channelBinding=require"))
        .isEqualTo(MASKED);
  }
}
