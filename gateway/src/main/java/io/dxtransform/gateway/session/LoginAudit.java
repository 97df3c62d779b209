package io.dxtransform.gateway.session;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.metrics.GatewayMetrics;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.rules.Rules;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts logins, and writes them to the audit log if the rules keep one. */
final class LoginAudit implements Logins.FailureListener {
  private final LiveRules rules;
  private final GatewayMetrics metrics;
  private final Consumer<String> log;

  LoginAudit(LiveRules rules, GatewayMetrics metrics, Consumer<String> log) {
    this.rules = rules;
    this.metrics = metrics;
    this.log = log;
  }

  /** Gives the session's audit log, if any. Fails if that cannot be written. */
  @Nullable AuditLog loggedIn(Login login, Rules own, ClientConnection client) throws SQLException {
    Path path = own.auditPath();
    AuditLog audit =
        path == null ? null : new AuditLog(path, login.user(), own.roles(), client.address());
    if (audit != null) {
      try {
        audit.writeLogin(login.method(), null);
      } catch (SQLException e) {
        audit.close();
        throw e;
      }
    }
    metrics.countLogin(true);
    return audit;
  }

  @Override
  public void loginFailed(
      String name, String method, ClientConnection client, SQLException failure) {
    metrics.countLogin(false);
    Path path = rules.current().auditPath();
    if (path != null) {
      try (AuditLog audit = new AuditLog(path, name, List.of(), client.address())) {
        audit.writeLogin(method, failure);
      } catch (SQLException e) {
        log.accept("warning: " + e.getMessage());
      }
    }
  }
}
