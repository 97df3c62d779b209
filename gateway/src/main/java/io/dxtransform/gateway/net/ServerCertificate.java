package io.dxtransform.gateway.net;

import com.ongres.scram.common.util.TlsServerEndpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The gateway's certificate chain and key, ready for handshakes. */
public final class ServerCertificate {
  final SSLSocketFactory sockets;

  /** RFC 5929's tls-server-end-point. An Ed25519 signature names no hash, and so gives none. */
  final byte @Nullable [] endPoint;

  private ServerCertificate(SSLSocketFactory sockets, byte @Nullable [] endPoint) {
    this.sockets = sockets;
    this.endPoint = endPoint;
  }

  /** Reads PEM files, which may be one and the same. */
  public static ServerCertificate read(Path chainFile, Path keyFile) throws IOException {
    List<X509Certificate> chain = Pem.certificates(chainFile);
    PrivateKey key = Pem.privateKey(keyFile, chain.get(0));
    try {
      char[] noPassword = {};
      // Unlike PKCS12, JKS takes a chain in any order, as TLS 1.3 does.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry("gateway", key, noPassword, chain.toArray(new Certificate[0]));
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(store, noPassword);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), new TrustManager[0], null);
      return new ServerCertificate(context.getSocketFactory(), endPointOf(chain.get(0)));
    } catch (GeneralSecurityException e) {
      throw new IOException(chainFile + " cannot be used for TLS: " + e.getMessage(), e);
    }
  }

  private static byte @Nullable [] endPointOf(X509Certificate certificate)
      throws CertificateEncodingException {
    try {
      return TlsServerEndpoint.getChannelBindingHash(certificate);
    } catch (NoSuchAlgorithmException e) {
      return null;
    }
  }
}
