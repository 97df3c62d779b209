package io.dxtransform.source;

import io.dxtransform.audit.AuditLog;
import io.dxtransform.database.Database;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The user whose roles a connection has: the login that the source reports. */
public final class SourceLogin {
  private final String name;
  private final boolean reported;
  private final boolean ignoresCase;

  /** The typed name is the client's {@code user}, which a URL or the source may have overridden. */
  public SourceLogin(Database database, @Nullable String typed) throws SQLException {
    String login = database.loginName(typed);
    this.reported = !login.isEmpty();
    this.ignoresCase = database.loginsIgnoreCase();
    this.name = reported ? login : Objects.toString(typed, "");
  }

  public String name() {
    return name;
  }

  /**
   * A source without logins, such as SQLite, gives nobody a role.
   *
   * @param roles those that the rules' author wants to try; null for the login's own
   */
  public Rules rules(RulesFile file, Map<String, String> vars, @Nullable List<String> roles)
      throws SQLException {
    if (roles != null) {
      return file.resolveAs(vars, name, roles);
    }
    if (!reported) {
      return file.resolveAs(vars, name, Collections.emptyList());
    }
    return ignoresCase ? file.resolveIgnoringCase(vars, name) : file.resolve(vars, name);
  }

  /** Null if the rules keep none. */
  public @Nullable AuditLog openAuditLog(Rules rules) {
    Path path = rules.auditPath();
    return path == null ? null : new AuditLog(path, name, rules.roles(), AuditLog.thisProcess());
  }
}
