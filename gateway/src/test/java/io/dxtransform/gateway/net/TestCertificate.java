package io.dxtransform.gateway.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate and its key, as openssl writes them. */
public record TestCertificate(Path chain, Path key) {
  /** An EC key, which is quick to make. */
  public static TestCertificate of(Path folder, String host) throws IOException {
    return of(folder, host, "ecparam -name prime256v1 -genkey");
  }

  /** The key is made by this command of openssl. */
  static TestCertificate of(Path parent, String host, String keyCommand) throws IOException {
    Path folder = Files.createTempDirectory(parent, "");
    openssl(folder, keyCommand.replaceFirst(" ", " -out key.pem "));
    openssl(
        folder,
        "req -x509 -key key.pem -out chain.pem -subj /CN=%s -addext subjectAltName=DNS:%1$s"
            .formatted(host));
    return new TestCertificate(folder.resolve("chain.pem"), folder.resolve("key.pem"));
  }

  static void openssl(Path folder, String arguments) throws IOException {
    Process process =
        new ProcessBuilder(("openssl " + arguments).split(" "))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }

  public ServerCertificate read() throws IOException {
    return ServerCertificate.read(chain, key);
  }

  /** Sockets that show this certificate as a server, and trust it alone as a client. */
  public SSLContext context() throws Exception {
    var certificate = Pem.certificates(chain).get(0);
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "own",
        Pem.privateKey(key, certificate),
        new char[0],
        new java.security.cert.Certificate[] {certificate});
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
