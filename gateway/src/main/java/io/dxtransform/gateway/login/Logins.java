package io.dxtransform.gateway.login;

import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.reload.WatchedFiles;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a protocol checks who a client is. */
public final class Logins {
  /** Hears of each failed login, for the audit log and the metrics. */
  public interface FailureListener {
    void loginFailed(String name, String method, ClientConnection client, SQLException failure);
  }

  final @Nullable WatchedFiles<Users> users;
  final @Nullable Directory directory;
  final FailureListener listener;

  /** By address and name. The name alone would let a stranger lock a user out. */
  final Throttle ofUser = new Throttle(5, Duration.ofMillis(250), 4, Duration.ofMinutes(1));

  /** By address, and gentle, since all clients behind a load balancer have one. */
  final Throttle ofHost = new Throttle(50, Duration.ofMillis(100), 0, Duration.ofSeconds(2));

  private final Users nobody = Users.none();

  /** The directory has the names that it claims, and the users file all others. */
  public Logins(
      @Nullable WatchedFiles<Users> users,
      @Nullable Directory directory,
      FailureListener listener) {
    this.users = users;
    this.directory = directory;
    this.listener = listener;
  }

  /**
   * Starts the login of a name. What the client is asked for depends on the name's spelling alone,
   * so it does not show whether the user exists.
   *
   * @throws SQLException 28000, fit for the client, if this login needs TLS and has none
   */
  public LoginAttempt begin(ClientConnection client, String name) throws SQLException {
    // A user who was added a moment ago can log in at once.
    Users known = users == null ? nobody : users.refresh();
    boolean ldap = directory != null && directory.claims(name);
    LoginAttempt attempt =
        new LoginAttempt(this, client, name, ldap ? null : known.verifierOf(name));
    if (!client.isTls() && (ldap || client.requiresTls())) {
      throw attempt.fail(
          new SQLException("This login needs TLS. Turn it on in the client.", "28000"));
    }
    return attempt;
  }
}
