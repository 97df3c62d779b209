package io.dxtransform.gateway.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsersFileTest {
  @TempDir Path folder;

  private Path firstVersion() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("users-version-1.json")) {
      return Files.write(folder.resolve("users.json"), in.readAllBytes());
    }
  }

  @Test
  void aFileOfTheFirstVersionStillLogsItsUsersIn() throws IOException {
    Users users = new UsersFile(firstVersion()).read();
    assertThat(users.verifierOf("ann").acceptsPassword("pw")).isTrue();
    assertThat(users.verifierOf("ann").acceptsPassword("pW")).isFalse();
  }

  @Test
  void aNewFileIsTheOwnersAloneAndHoldsSaltedVerifiers() throws IOException {
    Path path = folder.resolve("users.json");
    UsersFile file = new UsersFile(path);
    assertThat(file.add("zoë \"z\"", "open sesame")).isTrue();
    assertThat(file.add("ann", "other")).isTrue();
    assertThat(file.add("ann", "open sesame")).isFalse();

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rw-------");
    assertThat(path).content().doesNotContain("sesame");
    assertThat(file.read().names()).containsExactly("ann", "zoë \"z\"");
    assertThat(file.read().verifiers.values())
        .extracting(Verifier::storedKey)
        .doesNotHaveDuplicates();
  }

  @Test
  void anEditKeepsALinkAndTheModeThatTheOwnerChose() throws IOException {
    Path path = firstVersion();
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), path);

    assertThat(new UsersFile(link).remove("ann")).isTrue();
    assertThat(new UsersFile(link).remove("ann")).isFalse();

    assertThat(link).isSymbolicLink();
    assertThat(new UsersFile(path).read().names()).isEmpty();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rw-r-----");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"version\" : 1 | \"version\" : 2, \"more\": 1 | a newer dxtransform wrote this file",
        "SCRAM-SHA-256 | hunter2 | line 6, at users.ann.verifier: this is no SCRAM-SHA-256 verifier",
        "\"verifier\" | \"password\" | unknown key \"password\""
      })
  void aFileThatIsNotUnderstoodIsNeverOverwritten(String good, String bad, String message)
      throws IOException {
    Path path = firstVersion();
    String text = Files.readString(path).replace(good, bad);
    Files.writeString(path, text);

    assertThatThrownBy(() -> new UsersFile(path).add("bob", "x"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
    assertThat(path).hasContent(text);
  }
}
