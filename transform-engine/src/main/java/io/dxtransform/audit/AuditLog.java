package io.dxtransform.audit;

import com.alibaba.fastjson2.JSON;
import io.dxtransform.error.SqlState;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One connection's share of the audit log. Threads may share it. */
public final class AuditLog implements AutoCloseable {
  private final AuditFile file;
  private final String connection = UUID.randomUUID().toString();
  private final AtomicLong statements = new AtomicLong();

  /** The members that say who is connected, ready to write. */
  private final String who;

  /** The file is opened for the first line. */
  public AuditLog(Path path, String user, List<String> roles, String client) {
    file = new AuditFile(path);
    who =
        "\"user\":"
            + JSON.toJSONString(user)
            + ",\"roles\":"
            + JSON.toJSONString(roles)
            + ",\"client\":"
            + JSON.toJSONString(client);
  }

  /** This JVM as a client: its process ID and host, as in {@code 4711@app1}. */
  public static String thisProcess() {
    return ManagementFactory.getRuntimeMXBean().getName();
  }

  /** The record of a statement that starts now. Nothing is written yet. */
  public AuditRecord newRecord() {
    return new AuditRecord(this);
  }

  /** Writes the line of a gateway's login. The failure is null if it led to a session. */
  public void writeLogin(String method, @Nullable SQLException failure) throws SQLException {
    file.append(
        firstLineStart(connection + "-0")
            + "\"login\":"
            + JSON.toJSONString(method)
            + ",\"outcome\":"
            + (failure == null ? "\"ok\"" : "\"refused\"")
            + ",\"sqlState\":"
            + JSON.toJSONString(failure == null ? null : failure.getSQLState())
            + "}\n");
  }

  private String firstLineStart(String id) {
    return "{\"id\":\""
        + id
        + "\",\"time\":\""
        + Instant.ofEpochMilli(System.currentTimeMillis())
        + "\","
        + who
        + ",";
  }

  /** Writes a first line, and returns its id. */
  String writeStart(AuditedStatement statement) throws SQLException {
    String id = connection + "-" + statements.incrementAndGet();
    file.append(firstLineStart(id) + statement.json + "}\n");
    return id;
  }

  /**
   * The statement has run by now, so a failure to write can only be reported. The next one will
   * fail.
   */
  void writeEnd(String id, long rows, long millis, @Nullable SQLException failure) {
    String state = failure == null ? null : failure.getSQLState();
    String outcome =
        failure == null ? "ok" : SqlState.REFUSED.code().equals(state) ? "refused" : "error";
    try {
      file.append(
          "{\"id\":\""
              + id
              + "\",\"rows\":"
              + rows
              + ",\"millis\":"
              + millis
              + ",\"outcome\":\""
              + outcome
              + "\",\"sqlState\":"
              + (state == null ? "null" : JSON.toJSONString(state))
              + "}\n");
    } catch (SQLException e) {
      Logger.getLogger("io.dxtransform").warning(e.getMessage());
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      Logger.getLogger("io.dxtransform").log(Level.WARNING, "The audit log did not close", e);
    }
  }
}
