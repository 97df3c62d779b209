package io.dxtransform.gateway.postgres;

import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.portal.ClientRows;
import io.dxtransform.gateway.postgres.portal.ClientStatement;
import io.dxtransform.gateway.postgres.portal.ImplicitBlock;
import io.dxtransform.gateway.postgres.portal.Portal;
import io.dxtransform.gateway.postgres.portal.PortalAudit;
import io.dxtransform.gateway.postgres.portal.Portals;
import io.dxtransform.gateway.postgres.portal.PreparedStatements;
import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.upstream.SourceLost;
import io.dxtransform.gateway.postgres.wire.ClientMessage;
import io.dxtransform.gateway.postgres.wire.ClientMessage.Signal;
import io.dxtransform.gateway.postgres.wire.MessageReader;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers a client's messages, one statement at a time.
 *
 * <p>Clients send Parse, Bind, Describe, Execute and Sync together. The loop looks at the message
 * that has arrived behind the current one, and puts off all that the Execute can do in its own
 * round trip.
 */
final class MessageLoop {
  private final Relay relay;
  private final MessageReader in;
  private final MessageWriter out;
  private final SourceLink link;
  private final long mostBytes;
  private final PreparedStatements statements;
  private final Portals portals;
  private final ImplicitBlock implicitBlock;
  private @Nullable ClientMessage next;

  /** The audit record that a failure of the current message belongs to. */
  private @Nullable PortalAudit audit;

  /** Work for the client. It gives its number of rows, or a negative one if it is no statement. */
  private interface Work {
    long run() throws SQLException, IOException;
  }

  /** The session may run no more statements. */
  static final class Ended extends IOException {
    private static final long serialVersionUID = 1;

    final SQLException reason;

    Ended(SQLException reason) {
      this.reason = reason;
    }
  }

  MessageLoop(Relay relay, MessageReader in, long mostBytes) {
    this.relay = relay;
    this.in = in;
    this.out = relay.client;
    this.link = relay.link();
    this.mostBytes = mostBytes;
    this.statements = new PreparedStatements(relay);
    this.portals = new Portals(relay, statements);
    this.implicitBlock = new ImplicitBlock(relay, portals);
  }

  /** Returns when the client leaves. */
  void run() throws IOException {
    try {
      // After an error the extended protocol skips all up to the next Sync.
      boolean skipping = false;
      for (ClientMessage message = take(); message != Signal.TERMINATE; message = take()) {
        if (message == Signal.SYNC) {
          skipping = false;
          sync();
        } else if (!skipping) {
          skipping = !answer(message);
        }
      }
    } finally {
      portals.closeAll();
    }
  }

  private ClientMessage take() throws IOException {
    ClientMessage message = next != null ? next : ClientMessage.read(in, mostBytes);
    next = null;
    return message;
  }

  /** The next message, if it has arrived. */
  private @Nullable ClientMessage peek() throws IOException {
    if (next == null && in.hasNext()) {
      next = ClientMessage.read(in, mostBytes);
    }
    return next;
  }

  /** False if the message has failed, and the client's Sync is yet to come. */
  private boolean answer(ClientMessage message) throws IOException {
    if (message instanceof ClientMessage.Query query) {
      simpleQuery(query.sql());
      sync();
    } else if (message instanceof ClientMessage.Parse parse) {
      return attempt(() -> parse(parse));
    } else if (message instanceof ClientMessage.Bind bind) {
      return attempt(() -> bind(bind));
    } else if (message instanceof ClientMessage.Describe describe) {
      return attempt(() -> describe(describe));
    } else if (message instanceof ClientMessage.Execute execute) {
      return attempt(() -> execute(execute, ClientRows.Heading.NONE));
    } else if (message instanceof ClientMessage.Close close) {
      if (close.portal()) {
        portals.close(close.name());
      } else {
        statements.remove(close.name());
      }
      out.begin('3').end();
    } else if (message == Signal.FLUSH) {
      out.flush();
    } else if (message != Signal.COPY_INPUT) {
      attempt(() -> refuse(message));
      if (message == Signal.UNREADABLE_PARSE) {
        return false;
      }
      sync();
    }
    return true;
  }

  private long refuse(ClientMessage message) throws SQLException {
    audit = new PortalAudit(relay.session(), "", false);
    throw message == Signal.FUNCTION_CALL
        ? SqlState.refusal(
            "a FunctionCall message",
            "it names a routine that the guard cannot follow",
            "Call it in a SELECT")
        : new ServerError("22021", "invalid byte sequence for encoding \"UTF8\"");
  }

  /** Runs work under the session's limits, and tells the client if it fails. */
  private boolean attempt(Work work) throws IOException {
    try {
      relay.beginStatement();
    } catch (SQLException e) {
      throw new Ended(e);
    }
    audit = null;
    try {
      long rows = work.run();
      relay.pause();
      if (rows < 0) {
        relay.session().endUncounted();
      } else {
        relay.session().endStatement(rows, null);
      }
      return true;
    } catch (SQLException e) {
      relay.pause();
      boolean timedOut = relay.session().timedOut() && SqlState.CANCELLED.isStateOf(e);
      relay
          .session()
          .endStatement(
              0,
              fail(
                  timedOut
                      ? SqlState.TIMED_OUT.error("canceling statement due to statement timeout")
                      : e));
      return false;
    } catch (IOException | RuntimeException | Error e) {
      if (audit != null) {
        audit.fail(new SQLException(e.toString(), "08006"));
      }
      throw e;
    }
  }

  /** Fails the transaction, and sends the error. It gives the SQLState. */
  private String fail(SQLException failure) throws IOException {
    SQLException shown = portals.mayQuoteRawValues() ? SqlState.withheld(failure) : failure;
    ServerError error = ServerError.of(audit == null ? shown : audit.fail(shown));
    if (relay.isLost()) {
      throw new SourceLost();
    }
    link.failTransaction();
    portals.doubtAll();
    relay.session().sourceSession().failed();
    relay.report(error, false);
    out.flush();
    return String.valueOf(error.getSQLState());
  }

  private void sync() throws IOException {
    audit = null;
    // A commit can take long, as when it runs a cursor WITH HOLD, so it can be cancelled too.
    if (link.isUnsynced()) {
      attempt(
          () -> {
            link.send(true);
            link.finish();
            return -1;
          });
    }
    relay.reportReady();
    if (link.status() == 'I') {
      portals.endTransaction();
    }
    in.shrink();
    link.in().shrink();
  }

  private void simpleQuery(String sql) throws IOException {
    statements.remove("");
    List<StatementText> texts = new ArrayList<>(1);
    boolean succeeded =
        attempt(
            () -> {
              audit = new PortalAudit(relay.session(), sql, false);
              texts.addAll(StatementText.split(sql, relay.source().dialect()));
              return texts.size() > 1
                  ? runOneOfSeveral(texts.get(0), false)
                  : runSimple(texts.isEmpty() ? null : texts.get(0), true);
            });
    for (int i = 1; succeeded && i < texts.size(); i++) {
      StatementText text = texts.get(i);
      boolean last = i == texts.size() - 1;
      succeeded = attempt(() -> runOneOfSeveral(text, last));
    }
    if (implicitBlock.isOpen()) {
      attempt(
          () -> {
            implicitBlock.end();
            return -1;
          });
    }
  }

  private long runOneOfSeveral(StatementText text, boolean last) throws SQLException, IOException {
    implicitBlock.before(text);
    long rows = runSimple(text, last);
    implicitBlock.after(text);
    return rows;
  }

  private long runSimple(@Nullable StatementText text, boolean last)
      throws SQLException, IOException {
    audit = new PortalAudit(relay.session(), text == null ? "" : text.sql(), false);
    ClientStatement statement = ClientStatement.of(relay, text, List.of(), false);
    Portal portal = portals.bind("", statement, Values.NONE, null, auditOf(statement));
    return complete(
        portal.execute(Paging.ALL, new ClientRows(out, ClientRows.Heading.IF_RESULT), last));
  }

  private PortalAudit auditOf(ClientStatement statement) {
    audit = new PortalAudit(relay.session(), statement.sql(), statement.utility() != null);
    return audit;
  }

  private long parse(ClientMessage.Parse parse) throws SQLException, IOException {
    audit = new PortalAudit(relay.session(), parse.sql(), false);
    List<StatementText> texts = StatementText.split(parse.sql(), relay.source().dialect());
    if (texts.size() > 1) {
      throw new ServerError("42601", "cannot insert multiple commands into a prepared statement");
    }
    ClientStatement statement =
        ClientStatement.of(
            relay, texts.isEmpty() ? null : texts.get(0), parse.types(), !parse.name().isEmpty());
    // A client takes ParseComplete to mean that a named statement exists.
    boolean runsNext =
        parse.name().isEmpty()
            && peek() instanceof ClientMessage.Bind bind
            && bind.statement().isEmpty();
    Query query = statement.query();
    if (query != null && !runsNext) {
      query.describe();
    }
    statements.put(parse.name(), statement);
    out.begin('1').end();
    return -1;
  }

  private long bind(ClientMessage.Bind bind) throws SQLException, IOException {
    ClientStatement statement = statements.get(bind.statement());
    Portal portal =
        portals.bind(bind.portal(), statement, bind.values(), bind.results(), auditOf(statement));
    boolean opensNext =
        (peek() instanceof ClientMessage.Execute execute && execute.portal().equals(bind.portal()))
            || (peek() instanceof ClientMessage.Describe describe
                && describe.portal()
                && describe.name().equals(bind.portal()));
    if (!opensNext) {
      portal.open();
    }
    out.begin('2').end();
    return -1;
  }

  private long describe(ClientMessage.Describe describe) throws SQLException, IOException {
    if (!describe.portal()) {
      ClientStatement statement = statements.get(describe.name());
      auditOf(statement);
      portals.describe(statement);
    } else if (peek() instanceof ClientMessage.Execute execute
        && execute.portal().equals(describe.name())) {
      take();
      return execute(execute, ClientRows.Heading.ALWAYS);
    } else {
      Portal portal = portals.get(describe.name());
      audit = portal.audit;
      ResultColumn.writeAll(portal.open(), portal.formats, out);
    }
    return -1;
  }

  private long execute(ClientMessage.Execute execute, ClientRows.Heading heading)
      throws SQLException, IOException {
    Portal portal = portals.get(execute.portal());
    audit = portal.audit;
    long wanted = execute.mostRows() == 0 ? Paging.ALL : execute.mostRows();
    return complete(portal.execute(wanted, new ClientRows(out, heading), peek() == Signal.SYNC));
  }

  private long complete(Portal.Outcome outcome) throws IOException {
    String tag = outcome.tag();
    if (tag == null || tag.isEmpty()) {
      out.begin(tag == null ? 's' : 'I').end();
    } else {
      out.begin('C').string(tag).end();
    }
    return outcome.rows();
  }
}
