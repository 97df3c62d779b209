package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs statements on the copy and through the driver, with pushdown and without, and compares. */
final class Trial implements AutoCloseable {
  /** Only hidden rows and raw values hold this word. */
  static final String SECRET = "s3cret";

  private static final Pattern STATED_LIMIT =
      Pattern.compile(
          "column c_(enum|set|bool|bits) has a type that cannot be staged|Incorrect date(time)? value: '0000-00-00"
              + "|under array_nulls = off");

  /** Whether every trial also goes through the gateway, which takes seconds to start. */
  static final boolean THROUGH_GATEWAY = Boolean.getBoolean("conformance.gateway");

  private final Database source;
  private final Database target;
  private final boolean sizesVary;
  private final Connection copy;
  private final Client pushed;
  private final Client inJvm;
  private final Path rules;
  private final String options;
  private final List<Client> clients = new ArrayList<>();
  private RunningGateway gateway;
  private final List<String> settings = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private String occasion = "";

  Trial(Database source, Path rules, Database copy) throws SQLException {
    this(source, rules, copy, "");
  }

  /** Connects with more of the real driver's options, such as {@code &name=value}. */
  Trial(Database source, Path rules, Database copy, String options) throws SQLException {
    sizesVary = source.engine().isMySqlFamily();
    this.source = source;
    this.target = copy;
    String log = "dirtyLog=" + rules.resolveSibling("dirty.jsonl");
    String url = source.maskedUrl(rules, log) + options;
    String jvmUrl = source.maskedUrl(rules, log, "pushdown=false") + options;
    this.pushed = new Client("with pushdown", DriverManager.getConnection(url));
    this.inJvm = new Client("in the JVM", DriverManager.getConnection(jvmUrl));
    this.options = options;
    this.rules = rules;
    clients.addAll(List.of(pushed, inJvm));
    this.copy = DriverManager.getConnection(copy.url() + options);
  }

  /** Adds a client that goes through the gateway, on a login that can read all tables. */
  void addGateway(Database reader) throws SQLException {
    try {
      gateway = RunningGateway.on(reader, Files.readString(rules)).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    clients.add(
        new Client(
            "through the gateway",
            gateway.connect(
                "ann",
                Arrays.stream(options.split("&"))
                    .filter(option -> !option.isEmpty())
                    .toArray(String[]::new)),
            true));
  }

  /** The connection from which to make the copy. */
  Connection inJvm() {
    return inJvm.connection();
  }

  /** Changes a setting in all sessions. */
  void set(String sql) throws SQLException {
    for (Connection connection :
        Stream.concat(Stream.of(copy), clients.stream().map(Client::connection)).toList()) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
    settings.add(sql);
  }

  /** Says what has happened, for the report of the faults that follow. */
  void describe(String occasion) {
    this.occasion = occasion;
  }

  /** Runs a query unchecked, on statements that stay open until {@link #reset}. */
  void warmUp(Query query, int times) {
    for (int i = 0; i < times; i++) {
      clients.forEach(client -> client.askAndKeep(query.in(source)));
    }
  }

  /** Starts a transaction in the driver's sessions. */
  void begin(int isolation) throws SQLException {
    for (Client client : clients) {
      client.begin(isolation);
    }
  }

  /** Closes the statements that stayed open, and returns to autocommit. */
  void reset() throws SQLException {
    for (Client client : clients) {
      client.reset();
    }
  }

  /** The copy's answer to a statement, and the driver's two. */
  record Verdict(Answer copy, List<Answer> driver) {
    boolean isValid() {
      return copy.error() == null;
    }

    boolean isAnswered() {
      return driver.stream().allMatch(answer -> answer.error() == null);
    }

    boolean isAnsweredWithRows() {
      return isValid() && isAnswered() && !copy.rows().isEmpty();
    }
  }

  Answer onCopy(Query query) {
    return Answer.of(copy, query.in(target));
  }

  /** Notes a fault unless the driver answers as the copy does. */
  Verdict requireAnswer(Query query) {
    return run(query, false, false, null);
  }

  /** The same, for a read whose types no plan can change. */
  void requireExactTypes(Query query) {
    run(query, false, true, null);
  }

  /**
   * The same, but the driver may refuse, and of text that the copy rejects it need only not leak.
   */
  Verdict allowRefusal(Query query) {
    return run(query, true, false, null);
  }

  /**
   * Compares a statement that also ran before a change of the catalog.
   *
   * @param earlier the copy's answer before the change, if that is still right, or null
   */
  Verdict afterChange(Query query, boolean mayRefuse, Answer earlier) {
    return run(query, mayRefuse, false, earlier);
  }

  private Verdict run(Query query, boolean mayRefuse, boolean plainRead, Answer earlier) {
    Answer expected = onCopy(query);
    List<Answer> answers = new ArrayList<>();
    for (Client client : clients) {
      Answer actual = client.ask(query.in(source));
      answers.add(actual);
      // The gateway gives text without a limit as LONGTEXT, where a copy has a wide VARCHAR.
      boolean exact = plainRead && (client == pushed || client == inJvm);
      Optional<String> fault = departure(actual, expected, exact);
      if (mayRefuse ? actual.isRefusal() || expected.error() != null : isStatedLimit(actual)) {
        fault = Optional.empty();
      }
      if (earlier != null
          && earlier.error() == null
          && departure(actual, earlier, plainRead).isEmpty()) {
        fault = Optional.empty();
      }
      // PostgreSQL says this too of a statement that it has kept across DDL.
      if (client != pushed
          && client != inJvm
          && actual.shows("cached plan must not change result type")) {
        fault = Optional.empty();
      }
      if (actual.shows(SECRET)) {
        fault = Optional.of("LEAK: " + actual);
      }
      fault.ifPresent(
          how ->
              faults.add(
                  "%s%n  %s: %s%n  when: %s %s%n  plan: %s"
                      .formatted(
                          query, client, how, occasion, settings, plan(client, query.in(source)))));
    }
    return new Verdict(expected, answers);
  }

  private Optional<String> departure(Answer actual, Answer expected, boolean plainRead) {
    return sizesVary && !plainRead
        ? actual.withoutSizes().departureFrom(expected.withoutSizes())
        : actual.departureFrom(expected);
  }

  /**
   * JSON_TABLE lacks some types, whose stored values only a primary key can bring back. And MySQL
   * in strict mode keeps a computed zero date out of a recursive query. PostgreSQL cannot read a
   * staged array's NULL elements under array_nulls = off.
   */
  private static boolean isStatedLimit(Answer answer) {
    return answer.error() != null && STATED_LIMIT.matcher(answer.error().toString()).find();
  }

  /** The plan that a statement gets with pushdown. */
  String plan(Query query) {
    return plan(pushed, query.in(source));
  }

  private static String plan(Client client, Query query) {
    Query explain = new Query("explain " + query.sql(), query.parameters(), true);
    return String.join(" ", client.ask(explain).rows());
  }

  void assertNoFaults() {
    assertThat(faults).withFailMessage(() -> source + "\n" + String.join("\n", faults)).isEmpty();
  }

  List<String> faults() {
    return faults;
  }

  @Override
  public void close() throws SQLException {
    try (copy;
        Connection first = pushed.connection()) {
      inJvm.connection().close();
    } finally {
      if (gateway != null) {
        gateway.close();
      }
    }
  }
}
