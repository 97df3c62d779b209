package io.dxtransform.jdbc;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.error.SqlAction;
import io.dxtransform.guard.Command;
import io.dxtransform.session.SourceSession;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.util.Collections;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A connection to one database. */
final class SourceConnection extends DxConnection {
  private final SourceSession session;
  private final Connection real;

  SourceConnection(SourceSession session, String url, @Nullable AuditLog auditLog) {
    super(session, session.source().connection(), url, auditLog);
    this.session = session;
    this.real = session.source().connection();
  }

  @Override
  Connection real() {
    return real;
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return new DxMetaData(this, real.getMetaData(), new TransformedColumns(session));
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    synchronized (session) {
      return session.diagnostics().showsWarnings() ? real.getWarnings() : null;
    }
  }

  private void change(Command command, SqlAction change) throws SQLException {
    session.run(
        Collections.singletonList(command),
        () -> {
          change.run();
          return command;
        });
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    synchronized (session) {
      if (autoCommit && !real.getAutoCommit()) {
        change(Command.END, () -> real.setAutoCommit(true));
      } else {
        real.setAutoCommit(autoCommit);
      }
    }
  }

  @Override
  public void commit() throws SQLException {
    change(real.getAutoCommit() ? Command.UNDO : Command.END, real::commit);
  }

  @Override
  public void rollback() throws SQLException {
    change(real.getAutoCommit() ? Command.UNDO : Command.END, real::rollback);
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    change(Command.UNDO, () -> real.rollback(savepoint));
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    change(Command.SETTING, () -> real.setTransactionIsolation(level));
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    change(Command.SETTING, () -> real.setSchema(schema));
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    change(Command.SETTING, () -> real.setCatalog(catalog));
  }

  @Override
  public void setClientInfo(String name, String value) throws SQLClientInfoException {
    real.setClientInfo(name, value);
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    real.setClientInfo(properties);
  }

  @Override
  public boolean isClosed() throws SQLException {
    return super.isClosed() || real.isClosed();
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    real.abort(executor);
    close();
  }

  @Override
  void release() throws SQLException {
    session.closeWithSource();
  }
}
