package io.dxtransform.jdbc;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.audit.AuditRecord;
import io.dxtransform.audit.AuditedStatement;
import io.dxtransform.execute.Outcome;
import io.dxtransform.execute.Request;
import io.dxtransform.session.Session;
import java.sql.SQLException;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Follows one statement's executions for the audit log. It does nothing if there is none. */
final class StatementAudit {
  private final @Nullable AuditLog log;
  private final Session session;
  private final Request request;

  StatementAudit(@Nullable AuditLog log, Session session, Request request) {
    this.log = log;
    this.session = session;
    this.request = request;
  }

  /** Runs a text. The session starts the record once it has a plan. */
  Outcome execute(Session.Text text) throws SQLException {
    if (log == null) {
      return session.execute(text, request);
    }
    AuditRecord record = log.newRecord();
    request.setAudit(record);
    try {
      Outcome outcome = session.execute(text, request);
      if (!record.isStarted()) {
        // Calcite's EXPLAIN runs nothing.
        record.start(
            new AuditedStatement(session.redact(text.sql), Collections.emptyMap(), "explain"));
      }
      return outcome;
    } catch (SQLException | RuntimeException e) {
      if (!record.isStarted()) {
        record.start(AuditedStatement.unplanned(session.redact(text.sql)));
      }
      record.end(e instanceof SQLException ? (SQLException) e : new SQLException(e));
      throw e;
    }
  }

  /** Says that a result or an update count has ended. */
  void resultEnded(long rows, @Nullable SQLException failure) {
    AuditRecord record = request.audit();
    if (record != null) {
      record.addRows(rows);
      if (failure != null || !request.mayHaveMoreResults()) {
        record.end(failure);
      }
    }
  }

  /** Says that there are no more results. */
  void ended() {
    AuditRecord record = request.audit();
    if (record != null) {
      record.end(null);
    }
  }
}
