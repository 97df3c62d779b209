package io.dxtransform.gateway.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A client's socket on loopback, and the gateway's end of it. */
public final class SocketPair implements AutoCloseable {
  public final ClientConnection accepted;
  Socket client;
  private final TestCertificate certificate;

  /** The certificate may be null. */
  public SocketPair(TestCertificate certificate, boolean requiresTls) throws IOException {
    this.certificate = certificate;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocketChannel server =
        ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0))) {
      client = new Socket(loopback, server.socket().getLocalPort());
      Limits limits = new Limits(1, 1 << 20, Duration.ZERO, Duration.ZERO, Duration.ZERO);
      accepted =
          new ClientConnection(
              1,
              server.accept().socket(),
              limits,
              certificate == null ? null : certificate.read(),
              requiresTls);
    }
  }

  /** Shakes hands, after the gateway's end has read so many bytes of the client's first message. */
  public SocketPair withTls(int alreadyRead, String... clientAlpn) throws Exception {
    SSLSocket tls =
        (SSLSocket)
            certificate
                .context()
                .getSocketFactory()
                .createSocket(client, "localhost", client.getPort(), true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setApplicationProtocols(clientAlpn);
    tls.setSSLParameters(parameters);
    FutureTask<Object> handshake =
        new FutureTask<>(
            () -> {
              tls.startHandshake();
              return null;
            });
    new Thread(handshake).start();
    accepted.startTls(accepted.in().readNBytes(alreadyRead), "postgresql");
    handshake.get();
    client = tls;
    return this;
  }

  @Override
  public void close() throws IOException {
    accepted.abort();
    client.close();
  }
}
