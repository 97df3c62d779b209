package io.dxtransform.gateway.postgres.upstream;

import io.dxtransform.error.SqlSupplier;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.net.SocketFactory;
import org.postgresql.PGProperty;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.HostSpec;

/**
 * The socket on which pgjdbc shares a {@link SourceLink}. Settings are read and stages filled
 * through JDBC, as in the driver, and inside the client's own transaction.
 *
 * <p>pgjdbc sees a login that has succeeded. After that its messages go to the source, but for
 * Sync. It never learns of the client's transactions and settings, some of which it would reject.
 */
public final class JdbcSocket extends Socket {
  private final SourceLink link;
  private final Pipe fromDriver = new Pipe();
  private final Pipe toDriver = new Pipe();
  private final MessageReader requests = new MessageReader(fromDriver.input());
  private final MessageWriter answers = new MessageWriter(toDriver);
  private final List<String> portals = new ArrayList<>();
  private final PgConnection connection;
  private boolean started;
  private boolean awaitsReady;
  private boolean fetching;
  private volatile boolean closed;

  public JdbcSocket(SourceLink link) throws SQLException {
    super(Proxy.NO_PROXY);
    this.link = link;
    Properties options = new Properties();
    options.put(JdbcSocket.class, this);
    PGProperty.SOCKET_FACTORY.set(options, Factory.class.getName());
    PGProperty.USER.set(options, link.settings().get("session_authorization"));
    PGProperty.PG_DBNAME.set(options, "source");
    PGProperty.SSL_MODE.set(options, "disable");
    PGProperty.GSS_ENC_MODE.set(options, "disable");
    // With this pgjdbc sends no SET of its own.
    PGProperty.ASSUME_MIN_SERVER_VERSION.set(options, "12");
    // A client's DISCARD ALL drops prepared statements, and pgjdbc would not hear of it.
    PGProperty.PREPARE_THRESHOLD.set(options, 0);
    PGProperty.PREPARED_STATEMENT_CACHE_QUERIES.set(options, 0);
    connection =
        new PgConnection(
            new HostSpec[] {new HostSpec("source", 0)}, options, "jdbc:postgresql://source/");
  }

  public PgConnection connection() {
    return connection;
  }

  /** Runs work that fetches rows in batches, all in the transaction that the client is in. */
  public <T> T fetching(SqlSupplier<T> work) throws SQLException, IOException {
    fetching = true;
    executor().setTransactionState(TransactionState.OPEN);
    connection.setAutoCommit(false);
    try {
      return work.run();
    } finally {
      fetching = false;
      executor().setTransactionState(TransactionState.IDLE);
      if (!connection.isClosed()) {
        connection.setAutoCommit(true);
      }
      // They hold raw rows, and a routine could guess their names.
      for (String portal : portals) {
        link.closeLater(true, portal);
      }
      portals.clear();
    }
  }

  /** Tells pgjdbc of the one setting by which it reads SQL. */
  public void setConformingStrings(boolean on) {
    executor().setStandardConformingStrings(on);
  }

  private QueryExecutorBase executor() {
    return (QueryExecutorBase) connection.getQueryExecutor();
  }

  private void takeRequests() throws IOException {
    if (!started) {
      started = true;
      requests.nextUntyped();
      answerLogin();
    }
    for (int type = requests.next(); type != MessageReader.END_OF_INPUT; type = requests.next()) {
      switch (type) {
        case 'S' -> {
          link.send(!fetching && !link.isUnsynced());
          awaitsReady = true;
        }
        case 'C' ->
            link.closeLater(requests.load(Integer.MAX_VALUE).int8() == 'P', requests.string());
        case 'B' -> relayBind();
        case 'P', 'D', 'E' -> requests.relay(link.out());
        case 'X' -> {
          requests.relay(link.out());
          link.out().flush();
        }
        default -> throw new ProtocolException("pgjdbc sent a message of the type " + type);
      }
    }
    requests.shrink();
  }

  private void relayBind() throws IOException {
    String portal = requests.load(Integer.MAX_VALUE).string();
    if (!portal.isEmpty()) {
      portals.add(portal);
    }
    link.out()
        .begin('B')
        .string(portal)
        .bytes(requests.buffer(), requests.position(), requests.left())
        .end();
  }

  private void answerLogin() throws IOException {
    answers.begin('R').int32(0).end();
    for (Map.Entry<String, String> setting : link.settings().entrySet()) {
      String value = setting.getKey().equals("DateStyle") ? "ISO" : setting.getValue();
      answers.begin('S').string(setting.getKey()).string(value).end();
    }
    answers.begin('K').int32(link.process()).int32(0).end();
    answers.begin('Z').int8('I').end();
    answers.flush();
  }

  /** Passes on as many answers as have arrived, and at least one. */
  private void giveAnswers() throws IOException {
    if (!awaitsReady) {
      throw new SocketTimeoutException("pgjdbc has asked nothing");
    }
    do {
      int type = link.next();
      if (type == SourceLink.END) {
        awaitsReady = false;
        answers.begin('Z').int8(fetching ? 'T' : 'I').end();
      } else {
        link.in().relay(answers);
      }
    } while (awaitsReady && link.in().hasNext());
    answers.flush();
  }

  @Override
  public InputStream getInputStream() {
    return new FilterInputStream(toDriver.input()) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int from, int length) throws IOException {
        if (in.available() == 0) {
          giveAnswers();
        }
        return in.read(bytes, from, length);
      }
    };
  }

  /** pgjdbc flushes only between messages. */
  @Override
  public OutputStream getOutputStream() {
    return new FilterOutputStream(fromDriver) {
      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        out.write(bytes, from, length);
      }

      @Override
      public void flush() throws IOException {
        takeRequests();
      }
    };
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void setTcpNoDelay(boolean on) {}

  @Override
  public void setKeepAlive(boolean on) {}

  @Override
  public int getSendBufferSize() {
    return 8192;
  }

  @Override
  public int getReceiveBufferSize() {
    return 8192;
  }

  @Override
  public void setSoTimeout(int millis) {}

  @Override
  public int getSoTimeout() {
    return 0;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    link.close();
  }

  /** Gives pgjdbc the socket that the connection's properties hold. It has none for a cancel. */
  public static final class Factory extends SocketFactory {
    private final Properties options;

    public Factory(Properties options) {
      this.options = options;
    }

    @Override
    public Socket createSocket() throws IOException {
      if (options.remove(JdbcSocket.class) instanceof Socket socket) {
        return socket;
      }
      throw new SocketException("Only the gateway connects to the source.");
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort)
        throws IOException {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
        throws IOException {
      return createSocket();
    }
  }
}
