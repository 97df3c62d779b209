package io.dxtransform.gateway.login;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dxtransform.gateway.reload.ReloadLog;
import io.dxtransform.gateway.reload.WatchedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Logins on a users file in which ann's password is "pencil", and all that they report. */
final class TestLogins {
  final UsersFile file;
  final WatchedFiles<Users> users;
  final List<String> log = new ArrayList<>();

  /** Each like {@code ann scram 28P01}. */
  final List<String> failures = new ArrayList<>();

  TestLogins(Path folder) throws IOException {
    Path path = folder.resolve("users.json");
    file = new UsersFile(path);
    file.add("ann", "pencil");
    users = new WatchedFiles<>("users", List.of(path), file::read, new ReloadLog(log::add));
  }

  /** With a throttle of their own. The directory may be null. */
  Logins newLogins(Directory directory) {
    return new Logins(
        users,
        directory,
        (name, method, client, e) -> failures.add(name + " " + method + " " + e.getSQLState()));
  }

  static String stateOf(ThrowingCallable failing) {
    return catchThrowableOfType(SQLException.class, failing).getSQLState();
  }
}
