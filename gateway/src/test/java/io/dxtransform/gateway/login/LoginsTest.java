package io.dxtransform.gateway.login;

import static io.dxtransform.gateway.login.TestLogins.stateOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.gateway.net.SocketPair;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsTest {
  @TempDir Path folder;
  private TestLogins known;
  private Logins logins;
  private SocketPair pair;

  @BeforeEach
  void open() throws IOException {
    known = new TestLogins(folder);
    logins = known.newLogins(null);
    pair = new SocketPair(null, false);
  }

  @AfterEach
  void close() throws IOException {
    pair.close();
  }

  private LoginAttempt begin(String name) throws SQLException {
    return logins.begin(pair.accepted, name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pässword 密码", "\u00ad", "a\0b", "\ud83d", "\u05d0a", " "})
  void anyPasswordWorksAndNoOther(String password) throws Exception {
    known.file.add("bob", password);
    assertThat(begin("bob").checkPassword(password).user()).isEqualTo("bob");
    assertThat(stateOf(() -> begin("ann").checkPassword(password))).isEqualTo("28P01");
    assertThat(stateOf(() -> begin("eve").checkPassword(password))).isEqualTo("28P01");
    assertThat(stateOf(() -> begin("bob").checkPassword(""))).isEqualTo("28P01");
  }

  @Test
  void aLoginLastsUntilItsOwnEntryChanges() throws Exception {
    known.file.add("bob", "x");
    Login ann = begin("ann").checkPassword("pencil");
    Login bob = begin("bob").checkPassword("x");
    Object cacheKey = begin("ann").verifier();

    known.file.remove("bob");
    assertThat(begin("ann").verifier()).isEqualTo(cacheKey);
    assertThat(ann.isStillValid()).isTrue();
    assertThat(bob.isStillValid()).isFalse();

    known.file.add("ann", "pen");
    assertThat(begin("ann").verifier()).isNotEqualTo(cacheKey);
    assertThat(ann.isStillValid()).isFalse();
  }

  @Test
  void leavingCountsAsAFailureOnlyAfterAWrongGuess() throws SQLException {
    begin("ann").close();
    try (LoginAttempt attempt = begin("ann")) {
      assertThat(attempt.tryCached(() -> false)).isNull();
      attempt.checkPassword("pencil");
    }
    assertThat(known.failures).isEmpty();

    try (LoginAttempt attempt = begin("ann")) {
      attempt.tryCached(() -> false);
    }
    assertThat(known.failures).containsExactly("ann password 28P01");
  }

  @Test
  void fiveFailuresMakeThatNameWait() {
    for (int i = 0; i < 5; i++) {
      stateOf(() -> begin("eve").checkPassword("guess"));
    }
    InetAddress host = pair.accepted.host();
    long now = System.nanoTime();
    logins.ofUser.takeTurn(List.of(host, "eve"), now);
    assertThat(logins.ofUser.takeTurn(List.of(host, "eve"), now).getAsLong()).isPositive();
    assertThat(logins.ofUser.takeTurn(List.of(host, "ann"), now)).hasValue(0);
  }

  @Test
  void whereTlsIsRequiredNoPasswordIsAskedForWithoutIt() throws IOException {
    try (SocketPair remote = new SocketPair(null, true)) {
      assertThat(stateOf(() -> logins.begin(remote.accepted, "ann"))).isEqualTo("28000");
    }
    assertThat(known.failures).hasSize(1);
  }

  @Test
  void aBrokenUsersFileKeepsTheLastGoodUsersAndSaysSoOnce() throws Exception {
    Path path = folder.resolve("users.json");
    Path good = Files.copy(path, folder.resolve("good"));
    Files.writeString(path, "{\"version\": 1,");
    assertThat(begin("ann").checkPassword("pencil").isStillValid()).isTrue();
    begin("ann");
    assertThat(known.log)
        .singleElement()
        .asString()
        .startsWith("warning: keeping the last good users. " + path + ", line");

    Files.move(good, path, StandardCopyOption.ATOMIC_MOVE);
    begin("ann");
    assertThat(known.log).last().isEqualTo("Reloaded the users.");
  }
}
