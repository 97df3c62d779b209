package io.dxtransform.fake;

import io.dxtransform.dialect.mysql.MysqlSession;
import java.util.TimeZone;

/** A MySQL or MariaDB session with the default settings, and no server. */
public record FakeMysqlSession(boolean isMariaDb, TimeZone zone) implements MysqlSession {
  @Override
  public String currentSchema() {
    return "shop";
  }

  @Override
  public boolean backslashEscapes() {
    return true;
  }

  @Override
  public boolean doubleQuotesMakeStrings() {
    return true;
  }

  @Override
  public boolean usesConnectorJ() {
    return !isMariaDb;
  }

  /** The planner asks only for the default collation, and whether a digest function exists. */
  @Override
  public String valueOf(String expression) {
    return expression.startsWith("COLLATION(") ? "utf8mb4_general_ci" : "a digest";
  }

  @Override
  public String resultCharset() {
    return "utf8mb4";
  }

  @Override
  public long maxAllowedPacket() {
    return 16 << 20;
  }

  @Override
  public String withoutEscapes(String sql) {
    throw new UnsupportedOperationException("Only a real driver translates JDBC escapes.");
  }
}
