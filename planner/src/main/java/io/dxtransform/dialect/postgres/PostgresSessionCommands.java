package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.AllowList;
import io.dxtransform.dialect.CommandWords;
import io.dxtransform.dialect.SessionCommands;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The forms of SET, RESET, SHOW and DISCARD that pass on PostgreSQL. */
final class PostgresSessionCommands implements SessionCommands {
  private static final AllowList SETTINGS =
      new AllowList(PostgresSessionCommands.class, "settings.txt");

  private final PostgresSession session;
  private @Nullable Set<String> prefixes;

  PostgresSessionCommands(PostgresSession session) {
    this.session = session;
  }

  @Override
  public @Nullable String forbids(CommandWords command, boolean allowWrites) throws SQLException {
    if (command.accept("set")) {
      return forbidsSet(command, allowWrites);
    } else if (command.accept("reset")) {
      return command.restMatches("all|time zone|session authorization|transaction isolation level")
          ? null
          : forbidsValue(command.dottedName(), command, allowWrites);
    } else if (command.accept("discard")) {
      return command.restMatches("all|plans|sequences|temp|temporary") ? null : UNKNOWN_FORM;
    }
    // SHOW reads nothing but settings, and no setting holds a table's data.
    return command.accept("show") ? null : UNKNOWN_FORM;
  }

  private @Nullable String forbidsSet(CommandWords command, boolean allowWrites)
      throws SQLException {
    // The first word of local.x or of SESSION AUTHORIZATION is no scope.
    if (!command.restMatches("(?s)\\w+ (\\.|authorization|characteristics) .*")) {
      command.acceptAny("session", "local");
    }
    if (command.accept("session", "authorization")) {
      return command.restIs("default") ? null : "it would make the session another user's";
    } else if (command.accept("transaction", "snapshot")
        || command.accept("time", "zone")
        || command.accept("xml", "option")) {
      return null;
    }
    String name =
        command.accept("session", "characteristics", "as") ? command.next() : command.dottedName();
    switch (name) {
      case "transaction":
        return command.restIsTransactionModes() ? null : UNKNOWN_FORM;
      case "constraints":
      case "schema":
        return null;
      default:
        command.acceptAny("=", "to");
        return forbidsValue(name.equals("names") ? "client_encoding" : name, command, allowWrites);
    }
  }

  /** An empty value is that of a RESET. */
  private @Nullable String forbidsValue(String name, CommandWords value, boolean allowWrites)
      throws SQLException {
    if (!SETTINGS.has(name) && !isCustom(name)) {
      return SessionCommands.unknownSetting(name);
    }
    boolean resets = value.atEnd() || value.restIs("default");
    switch (name) {
      case "default_transaction_read_only":
      case "transaction_read_only":
        return allowWrites || value.restMatches("on|true|yes|1") ? null : LIFTS_READ_ONLY;
      case "role":
        return resets || value.restMatches("none") || !session.sharesLogin()
            ? null
            : "the gateway's users share one login, whose role they cannot change";
      case "client_encoding":
        return resets || value.restMatches("utf-?8|unicode") ? null : CHANGES_ENCODING;
      case "extra_float_digits":
        return resets || value.restMatches("[1-3]")
            ? null
            : "it would round the numbers that the steps see";
      case "client_min_messages":
        return resets || value.restMatches("info|notice|warning|error")
            ? null
            : "the server's log messages can hold plans and the driver's own SQL";
      default:
        return null;
    }
  }

  /**
   * Whether this is a name such as {@code app.tenant}, which the server only stores, for row
   * security to read. Under the prefix of a loaded module, such as {@code auto_explain}, it is not.
   */
  private boolean isCustom(String name) throws SQLException {
    if (name.indexOf('.') < 0) {
      return false;
    }
    if (prefixes == null) {
      prefixes =
          session.settingNames().stream()
              .map(PostgresSessionCommands::prefix)
              .collect(Collectors.toSet());
    }
    return !prefixes.contains(prefix(name));
  }

  /** All up to and including the first dot; empty without one. */
  private static String prefix(String name) {
    return name.substring(0, name.indexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
