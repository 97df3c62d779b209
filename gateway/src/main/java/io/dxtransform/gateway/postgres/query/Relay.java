package io.dxtransform.gateway.postgres.query;

import io.dxtransform.chain.Execution;
import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.postgres.upstream.JdbcSocket;
import io.dxtransform.gateway.postgres.upstream.SourceConnector;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.upstream.SourceLost;
import io.dxtransform.gateway.postgres.upstream.SourceStatements;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.session.GatewaySession;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import java.io.EOFException;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One session's two ends, and what all of its statements share. */
public final class Relay implements SourceLink.Listener {
  private static final String DATE_STYLE = "DateStyle";
  private static final String CONFORMING_STRINGS = "standard_conforming_strings";
  private static final SecureRandom RANDOM = new SecureRandom();

  public final MessageWriter client;

  private final ClientConnection connection;

  /** A portal may hold raw rows, and a routine can fetch from any whose name it is given. */
  private final String portalPrefix =
      "dxtransform_" + Long.toUnsignedString(RANDOM.nextLong(), 36) + "_";

  private final Map<String, String> unreported = new LinkedHashMap<>();
  private final Map<String, String> reported = new HashMap<>();
  private long portals;
  private @Nullable Upstream upstream;
  private @Nullable GatewaySession session;
  private volatile @Nullable Execution running;
  private volatile boolean cancelled;

  private record Upstream(SourceLink link, JdbcSocket jdbc, SourceStatements statements) {}

  public Relay(ClientConnection connection, MessageWriter client) {
    this.connection = connection;
    this.client = client;
  }

  /** Connects to the source, with the settings that the session starts with. */
  public Source connect(SourceConnector connector, Map<String, String> settings, RealDriver driver)
      throws SQLException {
    SourceLink link = connector.connect(settings, this);
    JdbcSocket jdbc = new JdbcSocket(link);
    upstream = new Upstream(link, jdbc, new SourceStatements(link));
    return new Source(driver, jdbc.connection());
  }

  /** Takes the session, which has put that source under the user's rules. */
  public void attach(GatewaySession opened) {
    session = opened;
    unreported.putAll(link().settings());
    opened.source().relay(link()::inTransaction);
    opened.onCancel(this::cancel);
  }

  public SourceLink link() {
    return Objects.requireNonNull(upstream).link;
  }

  JdbcSocket jdbc() {
    return Objects.requireNonNull(upstream).jdbc;
  }

  public SourceStatements statements() {
    return Objects.requireNonNull(upstream).statements;
  }

  public GatewaySession session() {
    return Objects.requireNonNull(session);
  }

  public Source source() {
    return session().source();
  }

  /** Whether pgjdbc has given the connection up, as it does when that fails under it. */
  public boolean isLost() {
    return jdbc().isClosed();
  }

  String newPortalName() {
    return portalPrefix + ++portals;
  }

  /** Whether pgjdbc can read the dates and times that the source prints. */
  boolean printsIsoDates() {
    return link().setting(DATE_STYLE).startsWith("ISO");
  }

  /** Asks for the settings that we go by, if a change would not have been reported yet. */
  public void refreshSettings(boolean transactionEnded) throws SQLException, IOException {
    if (link().isUnsynced() && transactionEnded) {
      // A SHOW would start the next one, in which DISCARD ALL could not run.
      link().send(true);
      link().finish();
    } else if (link().isUnsynced()) {
      for (String name : List.of(DATE_STYLE, CONFORMING_STRINGS)) {
        link().noteSetting(name, new Queries(jdbc().connection()).text("SHOW " + name));
      }
    }
  }

  /** The name of a type, with its schema. */
  String typeName(int oid) throws SQLException {
    return new Queries(jdbc().connection())
        .text(
            "SELECT pg_catalog.format('%s.%I%s', e.typnamespace::pg_catalog.regnamespace, e.typname,"
                + " CASE WHEN e.oid OPERATOR(pg_catalog.<>) ?::pg_catalog.oid THEN '[]' END)"
                + " FROM pg_catalog.pg_type e WHERE ?::pg_catalog.oid OPERATOR(pg_catalog.=) ANY (ARRAY[e.typarray, e.oid])"
                + " ORDER BY e.oid LIMIT 1",
            oid, oid);
  }

  /** Runs a statement that reads no row and changes no name, inside the client's transaction. */
  public void runUnplanned(String sql) throws SQLException, IOException {
    link().execute(statements().parse(null, sql, List.of()), FormatCodes.TEXT);
    link().send(false);
    link().finish();
  }

  /** Starts work for the client, which a cancel from now on stops. */
  public void beginStatement() throws SQLException {
    cancelled = false;
    jdbc().setConformingStrings(link().setting(CONFORMING_STRINGS).equals("on"));
    session().beginStatement();
  }

  /** Names the steps that a cancel must stop, and fails if one has come. */
  void run(Execution execution) throws SQLException {
    running = execution;
    if (cancelled) {
      throw cancellation();
    }
  }

  /** Lets go of the steps, whose portal may be continued later. */
  public void pause() {
    running = null;
  }

  private void cancel() throws SQLException {
    cancelled = true;
    Execution execution = running;
    if (execution != null) {
      execution.stop(cancellation());
    }
    link().cancel();
  }

  private static SQLException cancellation() {
    return SqlState.CANCELLED.error("canceling statement due to user request");
  }

  @Override
  public void settingChanged(String name, String value) {
    unreported.put(name, value);
  }

  /**
   * Sends the settings that have changed, and ReadyForQuery. The source's login is not the
   * client's.
   */
  public void reportReady() throws IOException {
    for (Map.Entry<String, String> setting : unreported.entrySet()) {
      String name = setting.getKey();
      if (setting.getValue().equals(reported.put(name, setting.getValue()))) {
        continue;
      }
      client
          .begin('S')
          .string(name)
          .string(name.equals("session_authorization") ? session().user() : setting.getValue())
          .end();
    }
    unreported.clear();
    client.begin('Z').int8(link().status()).end();
    client.flush();
  }

  @Override
  public void waiting() throws IOException {
    client.flush();
    if (connection.hasGone()) {
      throw new EOFException("The client has gone.");
    } else if (cancelled) {
      try {
        // The first one is lost if it overtakes the statement.
        link().cancel();
      } catch (SQLException e) {
        throw new SourceLost();
      }
    }
  }

  /** Sends an error or a notice. */
  public void report(ServerError message, boolean notice) throws IOException {
    message.write(client, notice, text -> text.replace(portalPrefix, "portal_"));
  }
}
