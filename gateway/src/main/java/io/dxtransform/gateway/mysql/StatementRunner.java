package io.dxtransform.gateway.mysql;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.audit.AuditRecord;
import io.dxtransform.audit.AuditedStatement;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.CatalogCheck;
import io.dxtransform.execute.Parameters;
import io.dxtransform.execute.Request;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Commands;
import io.dxtransform.gateway.mysql.packet.EndPacket;
import io.dxtransform.gateway.mysql.packet.ErrorPacket;
import io.dxtransform.gateway.mysql.packet.StatusFlags;
import io.dxtransform.gateway.mysql.result.OpenCursor;
import io.dxtransform.gateway.mysql.result.OwnResult;
import io.dxtransform.gateway.mysql.result.PlanRelay;
import io.dxtransform.gateway.mysql.result.RelayedSession;
import io.dxtransform.gateway.mysql.result.Reply;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.gateway.mysql.sql.QuerySplitter;
import io.dxtransform.gateway.session.GatewaySession;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.plan.Plan;
import io.dxtransform.session.PreparedPlan;
import io.dxtransform.session.SourceSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's statements, each with its audit record, its limits on time and its last
 * packet. A failure that a method throws ends the session; any other has been sent to the client.
 */
final class StatementRunner implements AutoCloseable {
  private static final Pattern SHOW_WARNINGS =
      Pattern.compile("\\s*show\\s+warnings\\s*", Pattern.CASE_INSENSITIVE);

  private final GatewaySession session;
  private final SourceSession planned;
  private final RelayedSession relay;
  private final OwnStatements own;
  private final StatementWatcher.Watch watch;
  private final Request plain;
  private final Request prepared;
  private volatile Request running;
  private CharacterSet charset;

  /** The row of SHOW WARNINGS, where the last statement's error or warning was ours. */
  private @Nullable List<String> condition;

  /** What a statement does between its start and its last packet. Null if it has sent that too. */
  interface Work {
    @Nullable Reply run() throws SQLException, IOException;
  }

  StatementRunner(
      GatewaySession session,
      Sessions sessions,
      RelayedSession relay,
      StatementWatcher.Watch watch,
      CharacterSet charset) {
    this.session = session;
    this.planned = session.sourceSession();
    this.relay = relay;
    this.own = new OwnStatements(session, sessions, relay);
    this.watch = watch;
    this.charset = charset;
    plain = new Request(session.source().connection(), false, false);
    prepared = new Request(session.source().connection(), true, false);
    running = plain;
    session.onCancel(
        () -> running.stop(SqlState.CANCELLED.error("Query execution was interrupted")));
  }

  RelayedSession relay() {
    return relay;
  }

  /** That of the client's statements. */
  CharacterSet charset() {
    return charset;
  }

  /** The client's next statement, read under the session's present settings. */
  String next(QuerySplitter statements) {
    return statements.next(
        charset, (relay.upstream().status() & StatusFlags.NO_BACKSLASH_ESCAPES) == 0);
  }

  ClientSql read(String text) throws SQLException {
    return new ClientSql(text, session.source().dialect(), relay.server(), session.id());
  }

  /** Runs a statement of COM_QUERY, and returns whether it succeeded. */
  boolean query(String text, boolean moreFollow) throws SQLException, IOException {
    List<String> last = condition;
    return run(
        plain,
        text,
        moreFollow ? StatusFlags.MORE_RESULTS : 0,
        () -> {
          if (last != null && SHOW_WARNINGS.matcher(text).matches()) {
            condition = last;
            return showCondition(last, text);
          }
          return carryOut(read(text), plain, null);
        });
  }

  String useStatement(String database) {
    return "USE " + session.source().dialect().quote(database);
  }

  /** Moves to the database that a login names, and sends the client nothing. */
  void startIn(String database) throws SQLException {
    plain.begin(planned.accounting().begin());
    carryOut(read(useStatement(database)), plain, null);
  }

  /** Refuses a command, which the audit log gets under this text. */
  void refuse(String text, SQLException refusal) throws SQLException, IOException {
    run(
        plain,
        text,
        0,
        () -> {
          throw refusal;
        });
  }

  private Reply showCondition(List<String> row, String text) throws SQLException, IOException {
    audit(plain, text, "pass");
    List<ColumnDefinition> columns =
        List.of(
            OwnResult.text("Level", charset),
            OwnResult.number("Code"),
            OwnResult.text("Message", charset));
    return OwnResult.write(relay, columns, List.of(row), charset, false);
  }

  /** Runs work for a prepared statement, with no parameters bound yet. */
  boolean runPrepared(String text, Work work) throws SQLException, IOException {
    prepared.setParameters(new Parameters());
    return run(prepared, text, 0, work);
  }

  /** Part of {@link #runPrepared}. */
  Reply execute(ClientSql sql, PlanRelay.Binary binary) throws SQLException {
    prepared.setParameters(binary.values().parameters());
    return carryOut(sql, prepared, binary);
  }

  /** Part of {@link #runPrepared}: a plan that holds now, only to be described. */
  Plan plan(ClientSql sql) throws SQLException {
    long start = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      PreparedPlan found = planned.plan(sql.text(), prepared, start);
      try {
        found.check.require(start);
        planned.diagnostics().planned(found.plan);
        return found.plan;
      } catch (CatalogCheck.Stale e) {
        if (attempt == SourceSession.ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** Part of {@link #runPrepared}: more rows of an earlier statement, under its audit record. */
  Reply fetch(OpenCursor cursor, long rows) throws SQLException, IOException {
    prepared.setAudit(cursor.audit());
    prepared.begin(cursor.execution());
    planned.diagnostics().planned(cursor.plan());
    prepared.working(relay.upstream()::cancel);
    return withOwnWarning(cursor.fetch(rows), prepared);
  }

  private Reply carryOut(ClientSql sql, Request request, PlanRelay.@Nullable Binary binary)
      throws SQLException {
    if (own.answers(sql)) {
      audit(request, sql.text().sql, "pass");
      return Reply.ok(own.run(sql));
    }
    if (sql.timeoutNanos() > 0) {
      watch.limit(sql.timeoutNanos());
    }
    PlanRelay carrier = new PlanRelay(relay, sql, request, charset, binary);
    planned.execute(sql.text(), request, carrier);
    charset = Objects.requireNonNullElse(sql.charset(), charset);
    return withOwnWarning(carrier.reply(), request);
  }

  /** The warning about dirty rows comes in place of the source's. */
  private Reply withOwnWarning(Reply reply, Request request) {
    SQLWarning warning = reply.cursor() == null ? request.warning() : null;
    if (warning == null) {
      return reply;
    }
    condition = List.of("Warning", "1105", String.valueOf(warning.getMessage()));
    return reply.withWarnings(1);
  }

  private boolean run(Request request, String text, int flags, Work work)
      throws SQLException, IOException {
    AuditLog log = session.auditLog();
    request.setAudit(log == null ? null : log.newRecord());
    request.begin(planned.accounting().begin());
    running = request;
    condition = null;
    session.beginStatement();
    watch.begin();
    Reply reply;
    try {
      reply = work.run();
    } catch (SQLException e) {
      fail(request, text, e);
      return false;
    } catch (IOException | RuntimeException | Error e) {
      endAudit(request, 0, new SQLException("The session ended.", "08S01"));
      if (e instanceof UncheckedIOException lost) {
        throw lost.getCause();
      }
      throw e;
    } finally {
      watch.end();
    }
    AuditRecord record = request.audit();
    if (reply == null || reply.cursor() != null) {
      session.endUncounted();
    } else {
      session.endStatement(reply.rows(), null);
    }
    if (reply != null) {
      if (record != null && reply.cursor() != null) {
        record.addRows(reply.rows());
      } else {
        endAudit(request, reply.rows(), null);
      }
      reply.write(relay.client(), flags);
    }
    return true;
  }

  private void fail(Request request, String text, SQLException cause)
      throws SQLException, IOException {
    SQLException failure = cause;
    if ((session.timedOut() || watch.timedOut())
        && String.valueOf(cause.getSQLState()).matches("70100|57014")) {
      failure =
          new SQLException(
              "Query execution was interrupted, since its time was exceeded",
              "70100",
              relay.server().isMariaDb() ? 1969 : 3024);
    }
    try {
      audit(request, text, "none");
    } catch (SQLException e) {
      failure = e;
    }
    endAudit(request, 0, failure);
    session.endStatement(0, failure.getSQLState());
    if (relay.upstream().isClosed()) {
      throw failure;
    } else if (!(failure instanceof ErrorPacket)) {
      ErrorReply error = ErrorReply.of(failure);
      condition = List.of("Error", Integer.toString(error.code()), error.message());
    }
    ErrorReply.write(failure, relay.client(), charset);
  }

  /** Starts the record of a statement that has no plan. */
  private void audit(Request request, String text, String route) throws SQLException {
    AuditRecord record = request.audit();
    if (record != null && !record.isStarted()) {
      record.start(new AuditedStatement(planned.redact(text), Map.of(), route));
    }
  }

  private static void endAudit(Request request, long rows, @Nullable SQLException failure) {
    AuditRecord record = request.audit();
    if (record != null) {
      record.addRows(rows);
      record.end(failure);
    }
  }

  /** Asks the source whether it is still there. */
  void ping() throws SQLException, IOException {
    session.beginStatement();
    EndPacket pong = relay.upstream().run(relay.upstream().command(Commands.PING));
    session.endUncounted();
    relay.client().writeOk(pong.withWarnings(0));
  }

  /** Fails if the session may run nothing more. */
  void requireAllowed() throws SQLException {
    session.beginStatement();
    session.endUncounted();
  }

  /** Fails with the reason if it is the gateway that has ended the client's input. */
  void requireNotEnded() throws SQLException {
    SQLException reason = session.endReason();
    if (reason != null) {
      throw reason;
    }
  }

  @Override
  public void close() {
    watch.close();
    session.close();
  }
}
