package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.audit.AuditRecord;
import io.dxtransform.audit.AuditedStatement;
import io.dxtransform.gateway.postgres.query.SourcePortal;
import io.dxtransform.gateway.session.GatewaySession;
import io.dxtransform.session.PreparedPlan;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The audit log's record of one execution. It does nothing if the rules keep no log. */
public final class PortalAudit implements SourcePortal.PlanListener {
  private final GatewaySession session;
  private final String sql;
  private final boolean wrapsQuery;
  private final @Nullable AuditRecord record;

  /** With {@code wrapsQuery}, a plan is that of a query inside the text, as in COPY. */
  public PortalAudit(GatewaySession session, String sql, boolean wrapsQuery) {
    AuditLog log = session.auditLog();
    this.session = session;
    this.sql = sql;
    this.wrapsQuery = wrapsQuery;
    this.record = log == null ? null : log.newRecord();
  }

  @Override
  public void planned(PreparedPlan prepared) throws SQLException {
    if (record != null) {
      record.start(
          wrapsQuery
              ? new AuditedStatement(
                  redacted(), prepared.plan.columnsRead, prepared.plan.query.route())
              : prepared.audited(sql, session.source().dialect()));
    }
  }

  /** Writes the first line for a statement that has no plan. */
  void startUnplanned() throws SQLException {
    if (record != null && !record.isStarted()) {
      record.start(AuditedStatement.unplanned(redacted()));
    }
  }

  private String redacted() {
    return session.sourceSession().redact(sql);
  }

  void addRows(long rows) {
    if (record != null) {
      record.addRows(rows);
    }
  }

  void end() {
    if (record != null) {
      record.end(null);
    }
  }

  /**
   * Ends the record, and gives what to tell the client: the failure, or that the log has failed.
   */
  public SQLException fail(SQLException failure) {
    try {
      startUnplanned();
    } catch (SQLException e) {
      return e;
    }
    if (record != null) {
      record.end(failure);
    }
    return failure;
  }
}
