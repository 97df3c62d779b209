package io.dxtransform.itests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs statements on the copy and through the driver, with pushdown and without, and compares. */
final class Trial implements AutoCloseable {
  /** Only hidden rows and raw values hold this word. */
  static final String SECRET = "s3cret";

  private static final Pattern STATED_LIMIT =
      Pattern.compile(
          "column c_(enum|set|bool|bits) has a type that cannot be staged|Incorrect date(time)? value: '0000-00-00");

  private final Database source;
  private final Database target;
  private final boolean sizesVary;
  private final Connection copy;
  private final Connection pushed;
  private final Connection inJvm;
  private final List<String> faults = new ArrayList<>();

  Trial(Database source, Path rules, Database copy) throws SQLException {
    sizesVary = source.engine().isMySqlFamily();
    this.source = source;
    this.target = copy;
    String log = "dirtyLog=" + rules.resolveSibling("dirty.jsonl");
    this.pushed = source.masked(rules, log);
    this.inJvm = source.masked(rules, log, "pushdown=false");
    this.copy = copy.connect();
  }

  /** The connection from which to make the copy. */
  Connection inJvm() {
    return inJvm;
  }

  /** Changes a setting in all three sessions. */
  void set(String sql) throws SQLException {
    for (Connection connection : List.of(copy, pushed, inJvm)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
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
  }

  /** Notes a fault unless the driver answers as the copy does. */
  Verdict requireAnswer(Query query) {
    return run(query, false, false);
  }

  /** The same, for a read whose types no plan can change. */
  void requireExactTypes(Query query) {
    run(query, false, true);
  }

  /**
   * The same, but the driver may refuse, and of text that the copy rejects it need only not leak.
   */
  Verdict allowRefusal(Query query) {
    return run(query, true, false);
  }

  private Verdict run(Query query, boolean mayRefuse, boolean plainRead) {
    Answer expected = Answer.of(copy, query.in(target));
    List<Answer> answers = new ArrayList<>();
    for (Connection masked : List.of(pushed, inJvm)) {
      Answer actual = Answer.of(masked, query.in(source));
      answers.add(actual);
      Optional<String> fault =
          sizesVary && !plainRead
              ? actual.withoutSizes().departureFrom(expected.withoutSizes())
              : actual.departureFrom(expected);
      if (mayRefuse ? actual.isRefusal() || expected.error() != null : isStatedLimit(actual)) {
        fault = Optional.empty();
      }
      if (actual.shows(SECRET)) {
        fault = Optional.of("LEAK: " + actual);
      }
      fault.ifPresent(
          how ->
              faults.add(
                  "%s%n  %s: %s%n  plan: %s"
                      .formatted(
                          query,
                          masked == pushed ? "with pushdown" : "in the JVM",
                          how,
                          plan(masked, query.in(source)))));
    }
    return new Verdict(expected, answers);
  }

  /**
   * JSON_TABLE lacks some types, whose stored values only a primary key can bring back. And MySQL
   * in strict mode keeps a computed zero date out of a recursive query.
   */
  private static boolean isStatedLimit(Answer answer) {
    return answer.error() != null && STATED_LIMIT.matcher(answer.error().toString()).find();
  }

  private static String plan(Connection masked, Query query) {
    Query explain = new Query("explain " + query.sql(), query.parameters(), true);
    return String.join(" ", Answer.of(masked, explain).rows());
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
        pushed) {
      inJvm.close();
    }
  }
}
