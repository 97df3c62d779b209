package io.dxtransform.gateway.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PemTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "genrsa 2048, BEGIN PRIVATE KEY",
    "genrsa -traditional 2048, BEGIN RSA PRIVATE KEY",
    "ecparam -name secp384r1 -genkey, BEGIN EC PARAMETERS",
    "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256, BEGIN PRIVATE KEY",
    "genpkey -algorithm ed25519, BEGIN PRIVATE KEY"
  })
  void eachKindOfKeyServesAHandshake(String command, String header) throws Exception {
    TestCertificate certificate = TestCertificate.of(folder, "localhost", command);
    assertThat(certificate.key()).content().contains(header);
    try (SocketPair pair = new SocketPair(certificate, false).withTls(0)) {
      assertThat(pair.accepted.isTls()).isTrue();
      assertThat(pair.accepted.serverEndPoint() == null).isEqualTo(command.contains("ed25519"));
    }
  }

  @Test
  void oneFileMayHoldTheKeyAndTheChainAmongOtherText() throws Exception {
    TestCertificate own = TestCertificate.of(folder, "localhost");
    String text =
        "Bag Attributes\n"
            + Files.readString(own.key())
            + Files.readString(own.chain())
            + Files.readString(TestCertificate.of(folder, "authority").chain());
    Path both = Files.writeString(folder.resolve("both.pem"), text.replace("\n", "\r\n"));

    assertThat(Pem.certificates(both)).hasSize(2);
    assertThat(ServerCertificate.read(both, both).endPoint).isEqualTo(own.read().endPoint);
  }

  @Test
  void eachMistakeIsNamed() throws Exception {
    TestCertificate own = TestCertificate.of(folder, "localhost");
    Path otherKey = TestCertificate.of(folder, "other").key();
    TestCertificate.openssl(
        folder, "pkey -in " + own.key() + " -aes128 -passout pass:x -out locked.pem");

    assertThatThrownBy(() -> ServerCertificate.read(own.chain(), otherKey))
        .hasMessageEndingWith("is not the key of the first certificate, CN=localhost.");
    assertThatThrownBy(() -> ServerCertificate.read(own.chain(), folder.resolve("locked.pem")))
        .hasMessageContaining("is under a passphrase");
    assertThatThrownBy(() -> ServerCertificate.read(own.key(), own.chain()))
        .hasMessageContaining("key.pem has no -----BEGIN CERTIFICATE----- block");
    assertThatThrownBy(() -> ServerCertificate.read(own.chain(), folder.resolve("none.pem")))
        .hasMessageEndingWith("none.pem does not exist.");
  }
}
