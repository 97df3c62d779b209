package io.dxtransform.itests.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.dxtransform.itests.fixture.ChildJvm;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * {@code java -jar dxtransform.jar serve} on a free loopback port.
 *
 * <pre>{@code
 * try (RunningGateway gateway = RunningGateway.on(db.newUser("t"), RULES).users("ann").start();
 *     Connection ann = gateway.connect("ann")) { ... }
 * }</pre>
 */
public final class RunningGateway implements AutoCloseable {
  /** Every gateway user's password. The source's is another. */
  public static final String PASSWORD = "open sesame";

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Database reader;
  private final Path folder;
  private final Process process;
  private final int port;

  /** What to start. Without more, its one user is ann. */
  public static final class Builder {
    private final Database reader;
    private final Path folder;
    private final List<String> jvmOptions =
        new ArrayList<>(List.of("-XX:+UseSerialGC", ChildJvm.QUICK_START));
    private final List<String> options = new ArrayList<>();
    private List<String> users = List.of("ann");
    private String url;

    private Builder(Database reader, String rules) {
      this.reader = reader;
      folder = Project.write("rules.json", rules).getParent();
      url = reader.bareUrl();
    }

    public Builder users(String... names) {
      users = List.of(names);
      return this;
    }

    /** Adds options of {@code serve}. */
    public Builder options(String... more) {
      options.addAll(List.of(more));
      return this;
    }

    /** Adds JVM options, such as {@code -Xmx256m}. */
    public Builder jvmOptions(String... more) {
      jvmOptions.addAll(List.of(more));
      return this;
    }

    /** Reaches the source by this URL, in place of the database's own. */
    public Builder sourceUrl(String other) {
      url = other;
      return this;
    }

    /** Returns once it listens. If it ends first, the failure holds its log. */
    public RunningGateway start() throws IOException {
      Files.writeString(folder.resolve("users.json"), usersFile(users));
      List<String> command =
          new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
      command.addAll(jvmOptions);
      command.addAll(
          List.of(
              "-jar", Project.jar().toString(), "serve", "--url", url, "--user", reader.user()));
      command.addAll(
          List.of("--config", "rules.json", "--users", "users.json", "--listen", "127.0.0.1:0"));
      command.addAll(options);
      ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
      process.environment().put("DXTRANSFORM_PASSWORD", Database.PASSWORD);
      process.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile());
      return new RunningGateway(reader, folder, process.start());
    }
  }

  private RunningGateway(Database reader, Path folder, Process process) {
    this.reader = reader;
    this.folder = folder;
    this.process = process;
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    port = Integer.parseInt(awaitLog("Listening on \\S+:(\\d+)").group(1));
  }

  /** The reader is the source's login, from {@link Database#newUser}. The rules are JSON. */
  public static Builder on(Database reader, String rules) {
    return new Builder(reader, rules);
  }

  public int port() {
    return port;
  }

  /** The JDBC URL for the database's own driver, without user or password. */
  public String url() {
    return reader.bareUrl().replaceFirst(":\\d+/", ":" + port + "/");
  }

  /** Each property is written like {@code sslmode=require}, and may replace the password. */
  public Connection connect(String user, String... properties) throws SQLException {
    Properties all = new Properties();
    all.putAll(Map.of("user", user, "password", PASSWORD, "allowPublicKeyRetrieval", "true"));
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      all.setProperty(parts[0], parts[1]);
    }
    return DriverManager.getConnection(url(), all);
  }

  /** A file in its working folder: rules.json, users.json, or one that the rules name. */
  public Path file(String name) {
    return folder.resolve(name);
  }

  public Process process() {
    return process;
  }

  /** All that it has printed so far. */
  public String log() {
    try {
      return new String(Files.readAllBytes(file("log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the log holds a match. */
  public MatchResult awaitLog(String regex) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      boolean hopeless = !process.isAlive() || Instant.now().isAfter(deadline);
      Matcher found = Pattern.compile(regex).matcher(log());
      if (found.find()) {
        return found;
      } else if (hopeless) {
        throw new IllegalStateException("The gateway's log lacks " + regex + ":\n" + log());
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  /** Kills it, with no wait for its sessions. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  /** The text of a users file. Running {@code user add} would take a second for each name. */
  static String usersFile(List<String> names) {
    byte[] salt = "sixteen bytes ok".getBytes(UTF_8);
    byte[] salted;
    try {
      salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), salt, 4096, 256))
              .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    byte[] clientKey = Hashing.hmacSha256(salted).hashString("Client Key", UTF_8).asBytes();
    byte[] serverKey = Hashing.hmacSha256(salted).hashString("Server Key", UTF_8).asBytes();
    Base64.Encoder base64 = Base64.getEncoder();
    String user =
        "{\"verifier\": \"SCRAM-SHA-256$4096:%s$%s:%s\"}"
            .formatted(
                base64.encodeToString(salt),
                base64.encodeToString(Hashing.sha256().hashBytes(clientKey).asBytes()),
                base64.encodeToString(serverKey));
    return names.stream()
        .map(name -> "\"" + name + "\": " + user)
        .collect(
            Collectors.joining(", ", "{\"version\": 1, \"secret\": \"s\", \"users\": {", "}}"));
  }
}
