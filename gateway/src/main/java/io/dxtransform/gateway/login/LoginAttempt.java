package io.dxtransform.gateway.login;

import com.google.common.util.concurrent.Uninterruptibles;
import io.dxtransform.gateway.net.ClientConnection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's try to log in under a name. Each failure is fit to send to the client, and has been
 * throttled, counted and audited. The check may wait some seconds after earlier failures.
 */
public final class LoginAttempt implements AutoCloseable {
  private static final int LONGEST_SHOWN_NAME = 256;

  private final Logins logins;
  private final ClientConnection client;
  private final String name;
  private final Object userKey;

  /** Null for a name of the LDAP directory. */
  private final @Nullable Verifier verifier;

  private String method;
  private boolean guessedWrong;
  private boolean settled;

  LoginAttempt(Logins logins, ClientConnection client, String name, @Nullable Verifier verifier) {
    this.logins = logins;
    this.client = client;
    this.name = name.substring(0, Math.min(name.length(), LONGEST_SHOWN_NAME));
    this.verifier = verifier;
    userKey = List.of(client.host(), this.name.toLowerCase(Locale.ROOT));
    method = verifier == null ? "ldap" : "password";
  }

  /** Whether only {@link #checkPassword} will do. The connection then has TLS. */
  public boolean needsClearPassword() {
    return verifier == null;
  }

  /** The exchange of SASL messages, unless a clear password is needed. */
  public ScramExchange scram() {
    method = "scram";
    return new ScramExchange(this, Objects.requireNonNull(verifier), client.serverEndPoint());
  }

  public Login checkPassword(String password) throws SQLException {
    if (verifier != null) {
      return require(() -> verifier.acceptsPassword(password));
    }
    awaitTurn();
    Login login;
    try {
      login = Objects.requireNonNull(logins.directory).logIn(name, password);
    } catch (SQLException e) {
      throw fail(e);
    }
    if (login == null) {
      guessedWrong = true;
      throw fail(wrongPassword());
    }
    return succeed(login);
  }

  /**
   * Equal from login to login for as long as the user's password stays, so a protocol can keep it
   * beside a cached digest. An unknown user has one too. Null if a clear password is needed.
   */
  public @Nullable Object verifier() {
    return verifier;
  }

  /**
   * Logs in if the client's answer matches a digest that was cached under the same {@link
   * #verifier}. If not it gives null, and the attempt fails unless a password follows. Call it also
   * when nothing is cached, so that all names are throttled alike.
   */
  public @Nullable Login tryCached(BooleanSupplier matches) throws SQLException {
    awaitTurn();
    if (matches.getAsBoolean() && logins.users != null && verifier != null) {
      return succeed(new Login(name, method, logins.users, verifier));
    }
    guessedWrong = true;
    return null;
  }

  Login require(BooleanSupplier check) throws SQLException {
    Login login = tryCached(check);
    if (login == null) {
      throw fail(wrongPassword());
    }
    return login;
  }

  private void awaitTurn() throws SQLException {
    if (settled) {
      throw new IllegalStateException("The login is over.");
    }
    long now = System.nanoTime();
    OptionalLong user = logins.ofUser.takeTurn(userKey, now);
    OptionalLong host = user.isEmpty() ? user : logins.ofHost.takeTurn(client.host(), now);
    if (host.isEmpty()) {
      throw fail(new SQLException("Too many logins have failed. Try again later.", "28000"));
    }
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofNanos(Math.max(user.getAsLong(), host.getAsLong())));
  }

  private Login succeed(Login login) {
    settled = true;
    logins.ofUser.forget(userKey);
    return login;
  }

  SQLException fail(SQLException failure) {
    settled = true;
    if (guessedWrong) {
      logins.ofUser.failed(userKey, System.nanoTime());
      logins.ofHost.failed(client.host(), System.nanoTime());
    }
    logins.listener.loginFailed(name, method, client, failure);
    return failure;
  }

  private SQLException wrongPassword() {
    return new SQLException("password authentication failed for user \"" + name + "\"", "28P01");
  }

  /**
   * A client that leaves before it guesses has not failed: psql does so to prompt for a password.
   */
  @Override
  public void close() {
    if (guessedWrong && !settled) {
      fail(wrongPassword());
    }
  }
}
