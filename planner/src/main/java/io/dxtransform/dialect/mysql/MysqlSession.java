package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.SessionSettings;
import java.sql.SQLException;

/** What planning needs to know of a MySQL or MariaDB session, and of the driver on it. */
public interface MysqlSession extends SessionSettings {
  boolean isMariaDb();

  boolean usesConnectorJ();

  /** The value of a constant expression as text; empty if the server cannot compute it. */
  String valueOf(String expression);

  /** {@code character_set_results}, or "none" if it is NULL. */
  String resultCharset() throws SQLException;

  long maxAllowedPacket() throws SQLException;

  /** Text with its JDBC escapes turned into SQL, as the real driver does it. */
  String withoutEscapes(String sql) throws SQLException;
}
