package io.dxtransform.gateway.net;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One accepted client. Only its own thread reads and writes. The server keeps the limits on time,
 * so a protocol sets no socket timeout.
 */
public final class ClientConnection implements Closeable {
  /** The JDK keeps a native buffer of each thread's largest read or write. */
  private static final int MOST_AT_ONCE = 64 << 10;

  private static final int MOST_READ_AHEAD = 8 << 10;
  private static final byte[] NONE = {};

  private final int id;
  private final Socket plain;
  private final InetSocketAddress peer;
  private final Limits limits;
  private final @Nullable ServerCertificate certificate;
  private final boolean requiresTls;
  private final InputStream in = new In();
  private final OutputStream out = new Out();
  private Socket socket;
  private InputStream socketIn;
  private OutputStream socketOut;

  /** What {@link #hasGone} has read, of which the protocol has had the bytes before the index. */
  private byte[] readAhead = NONE;

  private int readAheadIndex;
  private volatile boolean loggedIn;
  private volatile long loginStartNanos = System.nanoTime();

  public ClientConnection(
      int id,
      Socket socket,
      Limits limits,
      @Nullable ServerCertificate certificate,
      boolean requiresTls)
      throws IOException {
    this.id = id;
    this.plain = socket;
    this.socket = socket;
    this.limits = limits;
    this.certificate = certificate;
    this.requiresTls = requiresTls;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    peer = new InetSocketAddress(socket.getInetAddress(), socket.getPort());
    socketIn = socket.getInputStream();
    socketOut = socket.getOutputStream();
  }

  /** A positive number that no other open connection has. It becomes the session's. */
  public int id() {
    return id;
  }

  /** Unbuffered, and the same object once TLS has started. */
  public InputStream in() {
    return in;
  }

  /** Unbuffered, and the same object once TLS has started. */
  public OutputStream out() {
    return out;
  }

  public InetAddress host() {
    return peer.getAddress();
  }

  /** As in {@code 10.0.0.7:50122}. */
  public String address() {
    return HostAndPort.fromParts(host().getHostAddress(), peer.getPort()).toString();
  }

  public Limits limits() {
    return limits;
  }

  public boolean offersTls() {
    return certificate != null;
  }

  /** If so, a login without TLS is refused. */
  public boolean requiresTls() {
    return requiresTls;
  }

  public boolean isTls() {
    return socket instanceof SSLSocket;
  }

  /**
   * Shakes hands. From then on both streams are encrypted.
   *
   * @param alreadyRead the start of the client's handshake, if the protocol has read that far
   * @param alpn the one application protocol that a client may ask for; null to ignore ALPN
   */
  public void startTls(byte[] alreadyRead, @Nullable String alpn) throws IOException {
    if (certificate == null || isTls() || readAheadIndex < readAhead.length) {
      throw new SSLException("TLS cannot start here.");
    }
    SSLSocket tls =
        (SSLSocket) certificate.sockets.createSocket(plain, tlsInput(alreadyRead), false);
    if (alpn != null) {
      SSLParameters parameters = tls.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {alpn});
      tls.setSSLParameters(parameters);
    }
    tls.startHandshake();
    socket = tls;
    socketIn = tls.getInputStream();
    socketOut = tls.getOutputStream();
  }

  /**
   * All that TLS reads. Were it to end in the usual way, the JDK would go on to the socket's own
   * stream and close that, so that the client could not be told why after {@link #endInput}.
   */
  private InputStream tlsInput(byte[] alreadyRead) throws IOException {
    PushbackInputStream all =
        new PushbackInputStream(socketIn, alreadyRead.length + 1) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int count =
                super.read(
                    into, offset, pos < buf.length ? Math.min(length, buf.length - pos) : length);
            if (count < 0) {
              throw new EOFException();
            }
            return count;
          }
        };
    all.unread(alreadyRead);
    return all;
  }

  /** What ALPN agreed on; empty if the client asked for nothing. */
  public String negotiatedProtocol() {
    return socket instanceof SSLSocket tls
        ? Objects.toString(tls.getApplicationProtocol(), "")
        : "";
  }

  /** The data for channel binding by tls-server-end-point; null if there is none. */
  public byte @Nullable [] serverEndPoint() {
    return certificate != null && isTls() ? certificate.endPoint : null;
  }

  /**
   * Whether the client has closed its end. It waits a millisecond, and keeps what it reads for
   * {@link #in}. Behind more than 8 KiB of unread requests it cannot tell, and says no.
   */
  public boolean hasGone() {
    try {
      socket.setSoTimeout(1);
      try {
        while (readAhead.length - readAheadIndex < MOST_READ_AHEAD) {
          if (!readAhead()) {
            return true;
          }
        }
        return plain.isClosed();
      } catch (SocketTimeoutException e) {
        return false;
      } finally {
        socket.setSoTimeout(0);
      }
    } catch (IOException e) {
      return true;
    }
  }

  /** False at the end of the stream. */
  private boolean readAhead() throws IOException {
    byte[] more = new byte[1024];
    int count = socketIn.read(more);
    if (count < 0) {
      return false;
    }
    int unread = readAhead.length - readAheadIndex;
    readAhead = Arrays.copyOfRange(readAhead, readAheadIndex, readAhead.length + count);
    readAheadIndex = 0;
    System.arraycopy(more, 0, readAhead, unread, count);
    return true;
  }

  /** When the client was accepted, or its last session closed. */
  public long loginStartNanos() {
    return loginStartNanos;
  }

  public boolean isLoggedIn() {
    return loggedIn;
  }

  /** Ends the limit on login time. */
  public void markLoggedIn() {
    loggedIn = true;
  }

  /** Starts that limit anew, for a client that has no session any more. */
  public void markLoggedOut() {
    loginStartNanos = System.nanoTime();
    loggedIn = false;
  }

  /** From any thread: the protocol reads the end of the stream, and can still say why. */
  public void endInput() {
    try {
      plain.shutdownInput();
    } catch (IOException e) {
      abort();
    }
  }

  /** From any thread: closes at once, also while the client's thread is stuck in a write. */
  public void abort() {
    try {
      plain.close();
    } catch (IOException e) {
      Logger.getLogger("io.dxtransform").log(Level.FINE, "A client's socket failed to close", e);
    }
  }

  @Override
  public void close() throws IOException {
    try (plain) {
      socket.close();
    }
  }

  private final class In extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (readAheadIndex == readAhead.length) {
        return socketIn.read(into, offset, Math.min(length, MOST_AT_ONCE));
      }
      int count = Math.min(length, readAhead.length - readAheadIndex);
      System.arraycopy(readAhead, readAheadIndex, into, offset, count);
      readAheadIndex += count;
      return count;
    }

    @Override
    public int available() throws IOException {
      return readAhead.length - readAheadIndex + socketIn.available();
    }
  }

  private final class Out extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      socketOut.write(value);
    }

    @Override
    public void write(byte[] from, int offset, int length) throws IOException {
      for (int done = 0; done < length; done += MOST_AT_ONCE) {
        socketOut.write(from, offset + done, Math.min(length - done, MOST_AT_ONCE));
      }
    }
  }
}
