package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.AllowList;
import io.dxtransform.dialect.CommandWords;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.SessionSettings;
import org.jspecify.annotations.Nullable;

/** The forms of SET, SHOW and USE that pass on MySQL and MariaDB. */
final class MysqlSessionCommands implements SessionCommands {
  private static final AllowList SETTINGS =
      new AllowList(MysqlSessionCommands.class, "settings.txt");
  private static final AllowList SHOW_FORMS =
      new AllowList(MysqlSessionCommands.class, "show-forms.txt");

  /** No client reads results in UCS-2, UTF-16 or UTF-32, and no step does. */
  private static final String NARROW_CHARACTER_SET = "(?!ucs2|utf16|utf32|default)[a-z]\\w*";

  private final SessionSettings session;

  MysqlSessionCommands(SessionSettings session) {
    this.session = session;
  }

  @Override
  public @Nullable String forbids(CommandWords command, boolean allowWrites) {
    if (command.accept("set")) {
      return forbidsSet(command, allowWrites);
    } else if (command.accept("show")) {
      return forbidsShow(command);
    }
    return command.accept("use") && isOneName(command) ? null : UNKNOWN_FORM;
  }

  private @Nullable String forbidsShow(CommandWords command) {
    command.accept("extended");
    command.acceptAny("full", "global", "session", "local");
    command.accept("count", "(", "*", ")");
    if (session.sharesLogin() && command.startsWith("grants")) {
      return "it can show the hash of the gateway's own password";
    }
    return allowsShow(command) ? null : UNKNOWN_FORM;
  }

  private boolean allowsShow(CommandWords command) {
    if (command.accept("status", "like")) {
      // Most other status variables are counters, and many count hidden rows.
      return command.restMatches("uptime|ssl_cipher|ssl_version")
          || (command.restMatches("threads_connected") && !session.sharesLogin());
    }
    boolean showsDefinition = command.startsWith("create");
    if (!command.acceptListed(SHOW_FORMS)) {
      return false;
    } else if (showsDefinition) {
      command.accept("if", "not", "exists");
      return isOneName(command);
    }
    // Any other word would make another form of it, as in SHOW PLUGINS SONAME.
    return command.atEnd() || command.acceptAny("from", "in", "like", "where", "limit", "for");
  }

  private static boolean isOneName(CommandWords command) {
    command.dottedName();
    return command.atEnd();
  }

  private @Nullable String forbidsSet(CommandWords command, boolean allowWrites) {
    if (command.accept("transaction")
        || command.accept("session", "transaction")
        || command.accept("local", "transaction")) {
      return command.restIsTransactionModes() ? null : UNKNOWN_FORM;
    } else if (command.startsWith("role") && session.sharesLogin()) {
      return "the gateway's users share one login, whose role they cannot change";
    } else if (command.accept("role")) {
      // MariaDB lets other assignments follow a role, where MySQL lets other roles follow.
      command.accept("all", "except");
      return command.splitAtCommas().stream()
              .allMatch(role -> role.restMatches("[^ ]+( @ ?[^ ]+)?"))
          ? null
          : UNKNOWN_FORM;
    }
    for (CommandWords assignment : command.splitAtCommas()) {
      String why = forbidsAssignment(assignment, allowWrites);
      if (why != null) {
        return why;
      }
    }
    return null;
  }

  private @Nullable String forbidsAssignment(CommandWords assignment, boolean allowWrites) {
    if (assignment.accept("names")) {
      return assignment.restMatches("utf8(mb[34])?( collate \\w+)?") ? null : CHANGES_ENCODING;
    }
    assignment.acceptAny("session", "local");
    String target = assignment.next();
    if (target.matches("@|@@((session|local)\\.)?")) {
      // The name is quoted, as in @'total' or @@session.`time_zone`.
      target += assignment.next();
    }
    // SET GLOBAL, DEFAULT ROLE, CHARACTER SET and STATEMENT all have a second word here.
    if (!assignment.acceptAny("=", ":=")) {
      return UNKNOWN_FORM;
    } else if (target.startsWith("@") && !target.startsWith("@@")) {
      return null;
    }
    String name = target.replaceFirst("^@@((session|local)\\.)?", "");
    return SETTINGS.has(name)
        ? forbidsValue(name, assignment, allowWrites)
        : SessionCommands.unknownSetting(name);
  }

  private @Nullable String forbidsValue(String name, CommandWords value, boolean allowWrites) {
    switch (name) {
      case "transaction_read_only":
      case "tx_read_only":
        return allowWrites || value.restMatches("1|on|true") ? null : LIFTS_READ_ONLY;
      case "character_set_client":
      case "character_set_connection":
      case "collation_connection":
        return value.restMatches("utf8\\w*") ? null : CHANGES_ENCODING;
      case "character_set_results":
        // A gateway relays the bytes, where a real driver would have to decode them.
        return value.restMatches(session.sharesLogin() ? NARROW_CHARACTER_SET : "utf8\\w*|null")
            ? null
            : CHANGES_ENCODING;
      case "sql_select_limit":
        // It is how Connector/J sends maxRows.
        return value.restIs("default") || (session.sharesLogin() && value.restMatches("\\d+"))
            ? null
            : "it would cut short the driver's own reads";
      case "sql_auto_is_null":
        return value.restMatches("0|off|false") ? null : "it would change what a filter keeps";
      case "sql_big_selects":
        return value.restMatches("1|on|true") ? null : "its error would count hidden rows";
      default:
        return null;
    }
  }
}
