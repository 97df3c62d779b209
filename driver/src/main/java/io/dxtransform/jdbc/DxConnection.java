package io.dxtransform.jdbc;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Request;
import io.dxtransform.session.Session;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every connection does, on one source or on several. */
abstract class DxConnection extends ConnectionSurface {
  private final Session session;
  private final String url;

  /** The connection that statements run on; null where there are several. */
  private final @Nullable Connection source;

  private final @Nullable AuditLog auditLog;
  private final Set<DxStatement> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private volatile boolean closed;
  private volatile boolean readOnly;

  DxConnection(
      Session session, @Nullable Connection source, String url, @Nullable AuditLog auditLog) {
    this.auditLog = auditLog;
    this.session = session;
    this.source = source;
    this.url = url;
  }

  /** Closes the session and all that it runs on. */
  abstract void release() throws SQLException;

  /** Every call that talks to the source holds its lock, since a statement can take several. */
  @Override
  final Session session() {
    return session;
  }

  final @Nullable AuditLog auditLog() {
    return auditLog;
  }

  final String url() {
    return url;
  }

  final void requireOpen() throws SQLException {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed.");
    }
  }

  @Override
  final Statement statement(int type) throws SQLException {
    return track(new DxStatement(this, request(false, type)));
  }

  @Override
  final PreparedStatement prepared(String sql, int type, @Nullable Object keys)
      throws SQLException {
    return track(new DxPrepared(this, request(true, type), sql, keys));
  }

  /** OUT parameters stay refused, since one can carry a cursor. */
  @Override
  final CallableStatement callable(String sql, int type) throws SQLException {
    return track(new CallableSurface(this, request(true, type), sql) {});
  }

  private Request request(boolean prepared, int type) throws SQLException {
    requireOpen();
    return new Request(source, prepared, type != ResultSet.TYPE_FORWARD_ONLY);
  }

  private <T extends DxStatement> T track(T statement) {
    synchronized (open) {
      open.add(statement);
    }
    return statement;
  }

  final void forget(DxStatement statement) {
    synchronized (open) {
      open.remove(statement);
    }
  }

  /** Only the rules make a connection writable, so this is no more than a note. */
  @Override
  public final void setReadOnly(boolean wanted) throws SQLException {
    requireOpen();
    readOnly = wanted;
  }

  @Override
  public final boolean isReadOnly() throws SQLException {
    requireOpen();
    return readOnly || !session.rules().allowWrites();
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    return type == Inspection.class
        ? type.cast(new SessionInspection(session))
        : super.unwrap(type);
  }

  @Override
  public boolean isClosed() throws SQLException {
    return closed;
  }

  @Override
  public final void close() throws SQLException {
    List<DxStatement> statements;
    synchronized (open) {
      if (closed) {
        return;
      }
      closed = true;
      statements = new ArrayList<>(open);
    }

    statements.forEach(DxStatement::interrupt);
    statements.forEach(DxStatement::abandon);
    if (auditLog != null) {
      auditLog.close();
    }
    release();
  }
}
