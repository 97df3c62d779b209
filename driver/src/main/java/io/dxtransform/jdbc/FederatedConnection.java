package io.dxtransform.jdbc;

import io.dxtransform.calcite.Federation;
import io.dxtransform.error.SqlState;
import io.dxtransform.source.Source;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A connection to several sources. It only reads, so a transaction has nothing to keep or undo. */
final class FederatedConnection extends DxConnection {
  private final Federation federation;
  private final Properties clientInfo = new Properties();
  private boolean autoCommit = true;

  FederatedConnection(FederatedSession session, String url) {
    super(session, null, url, session.federation().auditLog());
    this.federation = session.federation();
  }

  @Override
  Connection real() throws SQLException {
    throw SqlState.UNSUPPORTED.error("A connection to several sources does not support this call.");
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    requireOpen();
    return new DxMetaData(this, federation.metaData(), null);
  }

  @Override
  public boolean getAutoCommit() {
    return autoCommit;
  }

  @Override
  public void setAutoCommit(boolean wanted) {
    autoCommit = wanted;
  }

  @Override
  public void commit() throws SQLException {
    requireOpen();
  }

  @Override
  public void rollback() throws SQLException {
    requireOpen();
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    real().rollback(savepoint);
  }

  @Override
  public int getTransactionIsolation() {
    return TRANSACTION_NONE;
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    requireOpen();
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    requireOpen();
  }

  @Override
  public @Nullable String getSchema() {
    return federation.schema();
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    federation.setSchema(schema);
  }

  @Override
  public @Nullable String getCatalog() {
    return null;
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    requireOpen();
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    requireOpen();
  }

  @Override
  public Properties getClientInfo() {
    return clientInfo;
  }

  @Override
  public @Nullable String getClientInfo(String name) {
    return clientInfo.getProperty(name);
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) {
    clientInfo.compute(name, (key, old) -> value);
  }

  @Override
  public void setClientInfo(Properties properties) {
    clientInfo.clear();
    clientInfo.putAll(properties);
  }

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    boolean valid = !isClosed();
    for (Source source : federation.sources().values()) {
      valid = valid && source.connection().isValid(seconds);
    }
    return valid;
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    for (Source source : federation.sources().values()) {
      source.connection().abort(executor);
    }
    close();
  }

  @Override
  void release() throws SQLException {
    session().close();
  }
}
