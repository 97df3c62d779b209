package io.dxtransform.gateway.postgres.upstream;

import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ServerError;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.PGProperty;
import org.postgresql.core.PGStream;
import org.postgresql.core.SocketFactoryFactory;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.MakeSSL;
import org.postgresql.util.HostSpec;

/**
 * Opens connections to the source that a JDBC URL names. pgjdbc reads the URL and starts TLS. The
 * start-up message is ours, since pgjdbc's would give each session the JVM's time zone.
 */
public final class SourceConnector {
  private static final int PROTOCOL_3_0 = 3 << 16;
  private static final int TLS_REQUEST = 80877103;
  private static final int CANCEL_REQUEST = 80877102;
  private static final int LONGEST_MESSAGE = 1 << 20;
  private static final int BUFFER = 8192;

  private final Properties options;
  private final Map<String, byte[]> saltedPasswords =
      CacheBuilder.newBuilder().maximumSize(8).<String, byte[]>build().asMap();
  private final List<HostSpec> hosts = new ArrayList<>();

  /** The properties hold the user and the password. */
  public SourceConnector(String url, Properties login) throws SQLException {
    Properties parsed = org.postgresql.Driver.parseURL(url, login);
    if (parsed == null) {
      throw SqlState.CANNOT_CONNECT.error("The URL is not one that pgjdbc can read.");
    } else if (!"any".equals(PGProperty.TARGET_SERVER_TYPE.getOrDefault(parsed))
        || PGProperty.LOAD_BALANCE_HOSTS.getBoolean(parsed)) {
      throw SqlState.CANNOT_CONNECT.error(
          "The gateway takes the first host that answers. Leave targetServerType and loadBalanceHosts out of the URL.");
    }
    options = parsed;
    String[] ports = String.valueOf(PGProperty.PG_PORT.getOrDefault(options)).split(",", -1);
    for (String host : String.valueOf(PGProperty.PG_HOST.getOrDefault(options)).split(",", -1)) {
      hosts.add(new HostSpec(host, Integer.parseInt(ports[hosts.size()])));
    }
  }

  /** Logs in, with the settings that a session starts with and that RESET goes back to. */
  public SourceLink connect(Map<String, String> settings, SourceLink.Listener listener)
      throws SQLException {
    SslMode mode = SslMode.of(options);
    List<Boolean> withTls =
        switch (mode) {
          case DISABLE -> List.of(false);
          case ALLOW -> List.of(false, true);
          case PREFER -> List.of(true, false);
          default -> List.of(true);
        };
    SQLException failure = null;
    for (HostSpec host : hosts) {
      for (boolean tls : withTls) {
        try {
          return connect(host, tls, mode.requireEncryption(), settings, listener);
        } catch (IOException e) {
          failure = SqlState.CANNOT_CONNECT.error("The source does not answer.", e);
          break;
        } catch (ServerError e) {
          failure = e;
          // This state says that pg_hba.conf has no line for this kind of connection.
          if (!"28000".equals(e.getSQLState())) {
            break;
          }
        }
      }
    }
    throw Objects.requireNonNull(failure);
  }

  private SourceLink connect(
      HostSpec host,
      boolean tls,
      boolean requiresTls,
      Map<String, String> settings,
      SourceLink.Listener listener)
      throws IOException, SQLException {
    PGStream stream = open(host);
    try {
      if (tls) {
        startTls(stream, requiresTls);
      }
      return logIn(stream.getSocket(), host, settings, listener);
    } catch (IOException | SQLException | RuntimeException e) {
      stream.getSocket().close();
      throw e;
    }
  }

  private PGStream open(HostSpec host) throws IOException, SQLException {
    int millis = 1000 * PGProperty.CONNECT_TIMEOUT.getInt(options);
    PGStream stream =
        new PGStream(SocketFactoryFactory.getSocketFactory(options), host, millis, BUFFER);
    stream.setNetworkTimeout(millis);
    stream.getSocket().setKeepAlive(true);
    return stream;
  }

  private void startTls(PGStream stream, boolean required) throws IOException, SQLException {
    stream.sendInteger4(8);
    stream.sendInteger4(TLS_REQUEST);
    stream.flush();
    if (stream.getSocket().getInputStream().read() == 'S') {
      MakeSSL.convert(stream, options);
    } else if (required) {
      throw SqlState.CANNOT_CONNECT.error("The URL requires TLS, which the source does not offer.");
    }
  }

  private SourceLink logIn(
      Socket socket, HostSpec host, Map<String, String> settings, SourceLink.Listener listener)
      throws IOException, SQLException {
    SourceLink link = new SourceLink(socket, listener);
    MessageReader in = link.in();
    MessageWriter out = link.out();
    out.begin(MessageReader.UNTYPED).int32(PROTOCOL_3_0);
    startupParameters(settings).forEach((name, value) -> out.string(name).string(value));
    out.int8(0).end();
    out.flush();
    PasswordExchange login = new PasswordExchange(options, socket, saltedPasswords);
    for (int type = in.next(); type != 'Z'; type = in.next()) {
      in.load(LONGEST_MESSAGE);
      switch (type) {
        case 'R' -> login.answer(in, out);
        case 'S' -> link.settings().put(in.string(), in.string());
        case 'K' -> {
          byte[] key = in.bytes(in.left());
          link.identify(Ints.fromByteArray(key), () -> cancel(host, key));
        }
        case 'E' -> throw ServerError.read(in);
        case 'N' -> {}
        default -> throw new ProtocolException("unexpected message type " + type);
      }
    }
    link.loggedIn();
    return link;
  }

  private Map<String, String> startupParameters(Map<String, String> settings) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("user", options.getProperty("user"));
    all.put("database", PGProperty.PG_DBNAME.getOrDefault(options));
    all.put("options", PGProperty.OPTIONS.getOrDefault(options));
    all.put("search_path", PGProperty.CURRENT_SCHEMA.getOrDefault(options));
    all.putAll(settings);
    all.values().removeIf(Objects::isNull);
    return all;
  }

  /** Returns once the source has passed the request on, which it shows by closing the socket. */
  private void cancel(HostSpec host, byte[] key) throws SQLException {
    try (PGStream stream = open(host)) {
      stream.sendInteger4(8 + key.length);
      stream.sendInteger4(CANCEL_REQUEST);
      stream.send(key);
      stream.flush();
      stream.receiveEOF();
    } catch (IOException e) {
      throw SqlState.WRONG_STATE.error("The source took no cancel.", e);
    }
  }
}
