package io.dxtransform.gateway.postgres;

import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.upstream.SourceConnector;
import io.dxtransform.gateway.postgres.upstream.SourceLost;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.server.Protocol;
import io.dxtransform.gateway.session.GatewaySession;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.source.RealDriver;
import java.io.IOException;
import java.net.ProtocolException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Serves PostgreSQL's clients. */
public final class PostgresProtocol implements Protocol {
  private final String url;
  private final Properties login;
  private @Nullable KnownSource known;

  /** What the start-up has learned of the source. */
  private record KnownSource(
      SourceConnector connector, String database, StartupSettings settings) {}

  /** The login holds the JDBC properties {@code user} and {@code password}. */
  public PostgresProtocol(String url, Properties login) {
    this.url = url;
    this.login = login;
  }

  @Override
  public RealDriver sourceDriver() throws SQLException {
    return RealDriver.find(url, login, PostgresProtocol.class.getClassLoader());
  }

  @Override
  public void checkSource(Connection source) throws SQLException {
    ReaderCheck.run(source);
    Queries queries = new Queries(source);
    if (!queries
        .text("SELECT pg_catalog.pg_backend_pid()")
        .equals(String.valueOf(source.unwrap(PGConnection.class).getBackendPID()))) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL leads to a connection pooler. Point it at the database itself.");
    }
    Properties named = new Properties();
    named.putAll(login);
    named.setProperty("user", queries.text("SELECT session_user"));
    known =
        new KnownSource(
            new SourceConnector(url, named), source.getCatalog(), new StartupSettings(queries));
  }

  @Override
  public String connectCommand(String host, int port, String user, boolean tls) {
    String database = Objects.requireNonNull(known).database;
    return "%spsql -h %s -p %d -U %s %s"
        .formatted(tls ? "PGSSLMODE=require " : "", host, port, forShell(user), forShell(database));
  }

  private static String forShell(String word) {
    return word.matches("[\\w.@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  @Override
  public void serve(ClientConnection client, Logins logins, Sessions sessions) throws IOException {
    MessageWriter out = new MessageWriter(client.out());
    Relay relay = new Relay(client, out);
    SQLException reason;
    try {
      reason = converse(client, relay, logins, sessions);
    } catch (SQLException e) {
      reason = e;
    } catch (ProtocolException e) {
      reason = new ServerError("08P01", String.valueOf(e.getMessage()));
    } catch (SourceLost e) {
      reason = e.reason();
    } catch (MessageLoop.Ended e) {
      reason = e.reason;
    }
    if (reason != null) {
      relay.report(ServerError.of(reason).withSeverity("FATAL"), false);
      out.flush();
    }
  }

  /** Gives the reason why the gateway ended the session, or null if the client did. */
  private @Nullable SQLException converse(
      ClientConnection client, Relay relay, Logins logins, Sessions sessions)
      throws IOException, SQLException {
    KnownSource source = Objects.requireNonNull(known);
    MessageWriter out = relay.client;
    Startup startup = new Startup(client, out);
    Map<String, String> parameters = startup.readParameters(sessions);
    if (parameters == null) {
      return null;
    }
    String user = parameters.getOrDefault("user", "");
    if (user.isEmpty()) {
      throw new ServerError("28000", "no PostgreSQL user name specified in startup packet");
    }
    Login who = startup.logIn(logins, user);
    out.begin('R').int32(0).end();
    String database = StringUtils.defaultIfEmpty(parameters.get("database"), user);
    if (!source.database.equals(database)) {
      throw new ServerError("3D000", "database \"" + database + "\" does not exist")
          .with('H', "This gateway serves the database \"" + source.database + "\".");
    }
    Map<String, String> settings = source.settings.read(parameters);
    GatewaySession session =
        sessions.open(
            who,
            client,
            (driver, rules) ->
                relay.connect(source.connector, StartupSettings.under(rules, settings), driver));
    relay.attach(session);
    out.begin('K').int32(session.id()).int32(session.secretKey()).end();
    relay.reportReady();
    new MessageLoop(relay, startup.in(), client.limits().messageBytes()).run();
    return session.endReason();
  }
}
