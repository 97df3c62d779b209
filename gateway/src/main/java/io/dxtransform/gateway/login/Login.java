package io.dxtransform.gateway.login;

import io.dxtransform.gateway.reload.WatchedFiles;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user who has proved who they are. Only this package makes one. */
public final class Login {
  private final String user;
  private final List<String> groups;
  private final String method;
  private final @Nullable WatchedFiles<Users> users;
  private final @Nullable Verifier verifier;
  private @Nullable Users lastSeen;

  /** A user of the users file. */
  Login(String user, String method, WatchedFiles<Users> users, Verifier verifier) {
    this.user = user;
    this.groups = List.of();
    this.method = method;
    this.users = users;
    this.verifier = verifier;
  }

  /** A user of the LDAP directory. */
  Login(String user, List<String> groups) {
    this.user = user;
    this.groups = List.copyOf(groups);
    this.method = "ldap";
    this.users = null;
    this.verifier = null;
  }

  public String user() {
    return user;
  }

  /** The names of the user's LDAP groups. */
  public List<String> groups() {
    return groups;
  }

  /** {@code scram}, {@code password} or {@code ldap}. */
  public String method() {
    return method;
  }

  /** False once the user is removed or has another password. It touches no file. */
  public boolean isStillValid() {
    Users now = users == null ? null : users.current();
    if (now != null && now != lastSeen) {
      if (!Objects.equals(verifier, now.verifiers.get(user))) {
        return false;
      }
      lastSeen = now;
    }
    return true;
  }
}
