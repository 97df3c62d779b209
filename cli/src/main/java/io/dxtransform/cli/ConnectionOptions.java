package io.dxtransform.cli;

import io.dxtransform.jdbc.Connector;
import io.dxtransform.jdbc.RulesInspector;
import io.dxtransform.source.Source;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a database and its rules, and the connections that they lead to. */
final class ConnectionOptions {
  private static final String PREFIX = "jdbc:dxtransform:";
  private static final Pattern OUR_URL = Pattern.compile("jdbc:(\\w+-)?dxtransform:");
  private static final String PASSWORD = "DXTRANSFORM_PASSWORD";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The database's JDBC URL, or a jdbc:dxtransform: URL. With neither this nor --config,"
              + " the built-in sample is used.")
  @Nullable String url;

  @Option(names = "--config", paramLabel = "FILE", description = "The rules file.")
  @Nullable String config;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The login. Its password comes from " + PASSWORD + ", or from a prompt.")
  @Nullable String user;

  @Option(
      names = "--driver",
      paramLabel = "JAR",
      description = "The jar of a real driver other than PostgreSQL's or H2's. May be repeated.")
  List<Path> drivers = new ArrayList<>();

  private final Terminal terminal;
  private @Nullable Target target;

  ConnectionOptions(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Whether the user named rules, in an option or by using a URL of ours. */
  boolean namesRules() {
    return config != null || (url != null && OUR_URL.matcher(url).lookingAt());
  }

  /** A connection through the rules, with these roles or, if they are null, the login's own. */
  Connection masked(@Nullable List<String> roles) throws CommandFailure, IOException {
    try {
      Target with = targetWithRules();
      return with.connector.connectAs(with.url, with.properties, roles);
    } catch (SQLException e) {
      throw noConnection(e);
    }
  }

  /** The same, for a look behind the rules. */
  RulesInspector inspector(List<String> roles) throws CommandFailure, IOException {
    try {
      Target with = targetWithRules();
      return new RulesInspector(with.connector, with.url, with.properties, roles);
    } catch (SQLException e) {
      throw noConnection(e);
    }
  }

  List<String> roleNames() throws CommandFailure, IOException {
    try {
      Target with = targetWithRules();
      return RulesInspector.roleNames(with.url, with.properties, with.host);
    } catch (SQLException e) {
      throw noConnection(e);
    }
  }

  private Target targetWithRules() throws CommandFailure, IOException, SQLException {
    if (url != null && !namesRules() && terminal.variable("DXTRANSFORM_CONFIG") == null) {
      throw new CommandFailure(
          CommandFailure.USAGE, "Name the rules with --config. scan drafts them.");
    }
    return target();
  }

  /** A connection to the database itself. */
  Source real() throws CommandFailure, IOException {
    try {
      Target with = target();
      return with.connector.connectReal(with.url, with.properties);
    } catch (SQLException e) {
      throw noConnection(e);
    }
  }

  private Target target() throws CommandFailure, IOException, SQLException {
    if (target == null) {
      target = url == null && config == null ? sampleTarget() : givenTarget();
    }
    return target;
  }

  private Target sampleTarget() throws CommandFailure, IOException, SQLException {
    if (user != null) {
      throw new CommandFailure(CommandFailure.USAGE, "--user needs --url.");
    }
    terminal.note("No --url is given, so this is the sample database.");
    Target sample =
        new Target(ConnectionOptions.class.getClassLoader(), PREFIX + SampleDatabase.URL);
    try (Source source = sample.connector.connectReal(SampleDatabase.URL, new Properties())) {
      SampleDatabase.fill(source.connection());
    }
    sample.properties.setProperty("dx.config", SampleDatabase.RULES);
    return sample;
  }

  private Target givenTarget() throws CommandFailure, IOException {
    String given = url == null ? "" : url;
    Target users =
        new Target(driverLoader(), OUR_URL.matcher(given).lookingAt() ? given : PREFIX + given);
    if (config != null) {
      users.properties.setProperty("dx.config", config);
    }
    String password = password(terminal, user);
    if (user != null) {
      users.properties.setProperty("user", user);
    }
    if (password != null) {
      users.properties.setProperty("password", password);
    }
    return users;
  }

  /** The database's password, from the environment or else, for a named login, from a prompt. */
  static @Nullable String password(Terminal terminal, @Nullable String user) throws IOException {
    String password = terminal.variable(PASSWORD);
    return password == null && user != null
        ? terminal.askPassword("Password for " + user + ": ")
        : password;
  }

  private ClassLoader driverLoader() throws CommandFailure, IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : drivers) {
      if (!Files.isRegularFile(jar)) {
        throw new CommandFailure(
            CommandFailure.USAGE, "--driver " + jar + ": there is no such file.");
      }
      jars.add(jar.toUri().toURL());
    }
    return new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getSystemClassLoader());
  }

  static CommandFailure noConnection(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    String message = String.valueOf(e.getMessage());
    if (state.startsWith("28") || state.equals("08004")) {
      message += "\nGive the login with --user, and its password in " + PASSWORD + ".";
    } else if (message.startsWith("No JDBC driver")) {
      message += "\nOn this command line, name that jar with --driver.";
    }
    return new CommandFailure(CommandFailure.NO_CONNECTION, message, e);
  }

  /** Kept, so that a command with two connections asks for the password once. */
  private static final class Target {
    final ClassLoader host;
    final Connector connector;
    final String url;
    final Properties properties = new Properties();

    Target(ClassLoader host, String url) {
      this.host = host;
      this.connector = new Connector(host);
      this.url = url;
    }
  }
}
