package io.dxtransform.gateway.postgres;

import io.dxtransform.database.Queries;
import io.dxtransform.dialect.CommandWords;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.postgres.PostgresDialect;
import io.dxtransform.dialect.postgres.PostgresSession;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.Rules;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that a client asks for as it connects. Each must pass the guard as a SET would. */
final class StartupSettings implements PostgresSession {
  private static final Set<String> NOT_SETTINGS =
      Set.of("user", "database", "options", "replication");

  /** An argument ends at a space that has no backslash before it. */
  private static final Pattern ARGUMENT = Pattern.compile("(?s)(?:\\\\.|\\S)++");

  private final String encoding;
  private final List<String> settingNames;
  private final SessionCommands commands;

  /** Learns what the guard needs to know before a session exists. */
  StartupSettings(Queries source) throws SQLException {
    encoding = source.text("SHOW server_encoding");
    settingNames = source.list("SHOW ALL", row -> row.getString(1));
    commands = new PostgresDialect(this).sessionCommands();
  }

  /** The settings among a StartupMessage's parameters, by their names in lower case. */
  Map<String, String> read(Map<String, String> parameters) throws SQLException {
    if (!parameters.getOrDefault("replication", "off").matches("(?i)false|off|no|0")) {
      throw SqlState.refusal(
          "a replication connection", "it would read raw rows", "Connect without replication");
    }
    Map<String, String> settings = new LinkedHashMap<>();
    Matcher arguments = ARGUMENT.matcher(parameters.getOrDefault("options", ""));
    while (arguments.find()) {
      String argument =
          arguments.group().equals("-c") && arguments.find()
              ? "-c" + arguments.group()
              : arguments.group();
      String[] parts = argument.replaceAll("(?s)\\\\(.)", "$1").split("=", 2);
      if (parts.length < 2 || !parts[0].matches("-[-c].+")) {
        throw SqlState.refusal(
            "the connection's options", "one is not a setting", "Write each as -c name=value");
      }
      settings.put(parts[0].substring(2).replace('-', '_').toLowerCase(Locale.ROOT), parts[1]);
    }
    parameters.forEach((name, value) -> settings.put(name.toLowerCase(Locale.ROOT), value));
    settings.keySet().removeAll(NOT_SETTINGS);
    String wanted = settings.put("client_encoding", "UTF8");
    // SQL_ASCII asks for the database's own bytes.
    if (wanted != null
        && !wanted.matches("(?i)'?(utf-?8|unicode)'?")
        && !(wanted.equalsIgnoreCase("SQL_ASCII") && encoding.equals("UTF8"))) {
      throw SqlState.refusal(
          "the client_encoding " + wanted,
          "the gateway speaks only UTF8",
          "Set PGCLIENTENCODING=UTF8");
    }
    requireHarmless(settings);
    return settings;
  }

  /** The settings for a session under rules, which decide whether it is read-only. */
  static Map<String, String> under(Rules rules, Map<String, String> settings) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    if (!rules.allowWrites()) {
      all.remove("transaction_read_only");
      all.put("default_transaction_read_only", "on");
    }
    return all;
  }

  private synchronized void requireHarmless(Map<String, String> settings) throws SQLException {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      List<String> words =
          List.of(
              "set",
              CommandWords.QUOTED + setting.getKey(),
              "=",
              CommandWords.QUOTED + setting.getValue().toLowerCase(Locale.ROOT));
      String why = commands.forbids(new CommandWords(words), true);
      if (why != null) {
        throw SqlState.refusal("the setting " + setting.getKey(), why, "Leave it out");
      }
    }
  }

  @Override
  public boolean sharesLogin() {
    return true;
  }

  @Override
  public String encoding() {
    return encoding;
  }

  @Override
  public int longestCharacter() {
    return 4;
  }

  @Override
  public List<String> settingNames() {
    return settingNames;
  }

  @Override
  public String currentSchema() {
    return "";
  }

  @Override
  public TimeZone zone() {
    return TimeZone.getDefault();
  }
}
