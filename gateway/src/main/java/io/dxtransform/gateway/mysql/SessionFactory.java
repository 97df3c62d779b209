package io.dxtransform.gateway.mysql;

import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.mysql.packet.Capabilities;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.Commands;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.gateway.mysql.packet.SourcePackets;
import io.dxtransform.gateway.mysql.packet.StatusFlags;
import io.dxtransform.gateway.mysql.result.RelayedSession;
import io.dxtransform.gateway.mysql.sql.CharacterSetChange;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.session.GatewaySession;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import java.io.IOException;
import java.sql.SQLException;

/** Greets clients, logs them in, and gives each a session of the source with its settings. */
final class SessionFactory {
  private static final int PROTOCOL_VERSION = 10;
  private static final int NONCE_START = 8;

  /**
   * The driver asks for this mode whatever the client does. It changes which words are reserved.
   */
  private static final String WITHOUT_IGNORE_SPACE =
      ", sql_mode = IF(FIND_IN_SET('IGNORE_SPACE', @@global.sql_mode) OR FIND_IN_SET('ANSI', @@sql_mode),"
          + " @@sql_mode, REPLACE(@@sql_mode, 'IGNORE_SPACE', ''))";

  private final ServerProfile server;
  private final long offered;
  private final RealDriver countingChangedRows;
  private final CachingSha2 passwords;
  private final StatementWatcher watcher = new StatementWatcher();

  /** The driver serves clients to which an UPDATE reports the rows that it changed, not found. */
  SessionFactory(ServerProfile server, boolean extendedMetadata, RealDriver countingChangedRows) {
    this.server = server;
    passwords = new CachingSha2(server);
    this.countingChangedRows = countingChangedRows;
    offered =
        Capabilities.OFFERED
            | (server.isMariaDb() ? 0 : Capabilities.MYSQL)
            | (extendedMetadata ? Capabilities.EXTENDED_METADATA : 0);
  }

  ServerProfile server() {
    return server;
  }

  /** Serves a client's sessions, of which a reset or a change of user starts another. */
  void serve(ClientConnection client, ClientPackets packets, Logins logins, Sessions sessions)
      throws SQLException, IOException {
    byte[] nonce = CachingSha2.newNonce();
    ClientHello hello = greet(client, packets, nonce);
    Login login = passwords.logIn(hello, nonce, packets, client, logins);
    while (true) {
      StatementRunner runner = open(login, hello, client, packets, sessions);
      Payload last;
      int command;
      try (CommandLoop commands = new CommandLoop(runner, hello, client.limits().messageBytes())) {
        packets.writeOk(runner.relay().done());
        last = commands.run();
        command = last.int1();
        if (command == Commands.RESET_CONNECTION) {
          hello = hello.inDatabase(runner.relay().source().dialect().settings().currentSchema());
        }
      }
      if (command == Commands.QUIT) {
        return;
      } else if (command == Commands.CHANGE_USER) {
        hello = hello.changeUser(last, server);
        login = passwords.logIn(hello, nonce, packets, client, logins);
      }
    }
  }

  /** Sends the greeting, starts TLS if the client asks for it, and reads the client's answer. */
  private ClientHello greet(ClientConnection client, ClientPackets packets, byte[] nonce)
      throws SQLException, IOException {
    long capabilities = offered | (client.offersTls() ? Capabilities.SSL : 0);
    PayloadBuilder greeting = packets.packet().int1(PROTOCOL_VERSION);
    greeting.text(server.announcedVersion()).int1(0).int4(client.id());
    greeting.bytes(nonce, 0, NONCE_START).int1(0).integer(capabilities, 2);
    greeting.int1(server.announcedCollation()).int2(StatusFlags.AUTOCOMMIT);
    greeting
        .integer(capabilities >> 16, 2)
        .int1(nonce.length + 1)
        .zeros(6)
        .integer(capabilities >> 32, 4);
    greeting.bytes(nonce, NONCE_START, nonce.length - NONCE_START).int1(0);
    packets.write(greeting.text(CachingSha2.NAME).int1(0));
    int limit = client.limits().messageBytesBeforeLogin();
    Payload answer = packets.read(limit);
    if (answer.length() == ClientHello.FIXED_PART
        && (answer.int2() & capabilities & Capabilities.SSL) != 0) {
      client.startTls(packets.takeUnread(), null);
      answer = packets.read(limit);
    }
    return ClientHello.read(answer.rewind(), capabilities, server);
  }

  /** Opens a user's session. If this fails, the caller of the protocol closes what is open. */
  private StatementRunner open(
      Login login,
      ClientHello hello,
      ClientConnection client,
      ClientPackets packets,
      Sessions sessions)
      throws SQLException {
    CharacterSet charset = server.characterSetOf(hello.collation()).requireReadable();
    GatewaySession session =
        sessions.open(
            login,
            client,
            (driver, rules) ->
                new Source(
                    driver,
                    (rules.allowWrites() && !hello.has(Capabilities.FOUND_ROWS)
                            ? countingChangedRows
                            : driver)
                        .connect()));
    Source source = session.source();
    SourcePackets upstream = SourcePackets.of(source.connection());
    source.relay(
        () ->
            (upstream.status() & (StatusFlags.IN_TRANSACTION | StatusFlags.AUTOCOMMIT))
                != StatusFlags.AUTOCOMMIT);
    upstream.run(
        "SET "
            + CharacterSetChange.names(charset, server.collationName(hello.collation()))
            + (hello.has(Capabilities.IGNORE_SPACE) ? "" : WITHOUT_IGNORE_SPACE));
    source.forget();
    RelayedSession relay =
        new RelayedSession(
            packets, hello.has(Capabilities.EXTENDED_METADATA), upstream, source, server);
    StatementRunner runner =
        new StatementRunner(
            session, sessions, relay, watcher.watch(client, sessions, login.user()), charset);
    try {
      if (!hello.database().isEmpty() && !hello.database().equals(server.database())) {
        runner.startIn(hello.database());
      }
      return runner;
    } catch (SQLException | RuntimeException e) {
      runner.close();
      throw e;
    }
  }
}
