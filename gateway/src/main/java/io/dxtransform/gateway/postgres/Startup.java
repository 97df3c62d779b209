package io.dxtransform.gateway.postgres;

import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.login.LoginAttempt;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.login.ScramExchange;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.session.Sessions;
import java.io.EOFException;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.net.ProtocolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection's first messages: TLS, the protocol's version, a cancel request, and the password.
 */
final class Startup {
  private static final int CANCEL_REQUEST = 80877102;
  private static final int TLS_REQUEST = 80877103;
  private static final int GSS_REQUEST = 80877104;
  private static final int TLS_HANDSHAKE = 0x16;
  private static final String ALPN = "postgresql";
  private static final String PROTOCOL_OPTION = "_pq_.";

  private final ClientConnection client;
  private final PushbackInputStream first;
  private final MessageReader in;
  private final MessageWriter out;
  private final long mostBytes;

  Startup(ClientConnection client, MessageWriter out) {
    this.client = client;
    this.first = new PushbackInputStream(client.in());
    this.in = new MessageReader(first);
    this.out = out;
    this.mostBytes = client.limits().messageBytesBeforeLogin();
  }

  /** The reader, which may hold messages that the client has sent ahead. */
  MessageReader in() {
    return in;
  }

  /** The parameters of the StartupMessage; null if the client wanted no session. */
  @Nullable Map<String, String> readParameters(Sessions sessions) throws IOException, ServerError {
    acceptDirectTls();
    Set<Integer> requested = new HashSet<>();
    while (in.nextUntyped() != MessageReader.END_OF_INPUT) {
      int code = in.load(mostBytes).int32();
      if (code == CANCEL_REQUEST) {
        sessions.cancel(in.int32(), in.int32());
        return null;
      } else if ((code == TLS_REQUEST || code == GSS_REQUEST) && requested.add(code)) {
        answerEncryption(code == TLS_REQUEST && client.offersTls() && !client.isTls());
      } else if (code >>> 16 == 3) {
        return readParameters(code & 0xffff);
      } else {
        throw new ServerError(
            "0A000",
            "unsupported frontend protocol "
                + (code >>> 16)
                + "."
                + (code & 0xffff)
                + ": server supports 3.0 to 3.0");
      }
    }
    return null;
  }

  /** Since PostgreSQL 17 a client may start TLS without asking. */
  private void acceptDirectTls() throws IOException {
    int lead = first.read();
    if (lead == TLS_HANDSHAKE && client.offersTls()) {
      client.startTls(new byte[] {TLS_HANDSHAKE}, ALPN);
      if (!client.negotiatedProtocol().equals(ALPN)) {
        throw new ProtocolException("a direct TLS connection needs ALPN");
      }
    } else if (lead >= 0) {
      first.unread(lead);
    }
  }

  private void answerEncryption(boolean starts) throws IOException {
    in.requireEnd();
    if (starts && in.hasMore()) {
      // Somebody between us may have added them, to be read as if they were encrypted.
      throw new ProtocolException("received unencrypted data after SSL request");
    }
    client.out().write(starts ? 'S' : 'N');
    if (starts) {
      client.startTls(new byte[0], ALPN);
    }
  }

  private Map<String, String> readParameters(int minorVersion) throws IOException {
    Map<String, String> parameters = new LinkedHashMap<>();
    List<String> unknown = new ArrayList<>();
    for (String name = in.string(); !name.isEmpty(); name = in.string()) {
      String value = in.string();
      if (name.startsWith(PROTOCOL_OPTION)) {
        unknown.add(name);
      } else {
        parameters.put(name, value);
      }
    }
    in.requireEnd();
    if (minorVersion > 0 || !unknown.isEmpty()) {
      out.begin('v').int32(3 << 16).int32(unknown.size());
      unknown.forEach(out::string);
      out.end();
    }
    return parameters;
  }

  Login logIn(Logins logins, String user) throws IOException, SQLException {
    try (LoginAttempt attempt = logins.begin(client, user)) {
      if (attempt.needsClearPassword()) {
        out.begin('R').int32(3).end();
        return attempt.checkPassword(answer().string());
      }
      ScramExchange scram = attempt.scram();
      out.begin('R').int32(10);
      scram.mechanisms().forEach(out::string);
      out.int8(0).end();
      String mechanism = answer().string();
      out.begin('R').int32(11).bytes(scram.first(mechanism, in.bytes(in.int32()))).end();
      byte[] signature = scram.last(answer().bytes(in.left()));
      out.begin('R').int32(12).bytes(signature).end();
      return scram.login();
    }
  }

  private MessageReader answer() throws IOException {
    out.flush();
    int type = in.next();
    if (type == MessageReader.END_OF_INPUT) {
      throw new EOFException();
    } else if (type != 'p') {
      throw new ProtocolException("expected a password message");
    }
    return in.load(mostBytes);
  }
}
