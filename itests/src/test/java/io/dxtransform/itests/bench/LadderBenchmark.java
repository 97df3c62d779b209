package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.bench.Contender.Reading;
import io.dxtransform.itests.bench.Contender.Style;
import io.dxtransform.itests.bench.Contender.Work;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pseudonyms and scripts on two large tables, with the driver in a 256 MB heap. Given several
 * sizes, as in {@code -Dbenchmark.rows=1000000,10000000}, it also prints how time and heap grow.
 * {@code -Dbenchmark.scripts=true} gives every statement the rules with scripts.
 */
class LadderBenchmark {
  private static final String TIMEOUT =
      "-Dbenchmark.timeout=" + Integer.getInteger("benchmark.timeout", 150);
  private static final Work SCAN = new Work(Style.SCAN, "select * from customers", 1);

  /** A statement is repeated until it has taken this long, so one that takes seconds runs once. */
  private static final long ENOUGH_NANOS = 4_000_000_000L;

  private static final int MAX_ROUNDS = 25;

  /** What a statement's time is divided by. */
  private enum Baseline {
    COPY("the copy"),
    OWN_SCAN("our scan");

    final String label;

    Baseline(String label) {
      this.label = label;
    }
  }

  /** A script may drop any row, so under one even a statement that ignores its column runs it. */
  private enum Steps {
    PSEUDONYMS,
    WITH_SCRIPTS
  }

  private record Case(String label, Steps steps, Baseline baseline, Style style, String sql) {}

  /** The median times, and what one run of the statement used. */
  private record Figures(
      double baselineMillis, double millis, long heapBytes, long transformedRows) {}

  private static final List<Case> CASES =
      List.of(
          new Case(
              "Join preview",
              Steps.WITH_SCRIPTS,
              Baseline.COPY,
              Style.STATEMENT,
              "select o.id, c.email, c.phone, o.card, o.amount from orders o"
                  + " join customers c on c.id = o.customer_id order by o.id limit 200"),
          new Case(
              "Count of distinct pseudonyms",
              Steps.PSEUDONYMS,
              Baseline.COPY,
              Style.STATEMENT,
              "select count(distinct email) from orders"),
          new Case(
              "GROUP BY a pseudonym",
              Steps.PSEUDONYMS,
              Baseline.COPY,
              Style.SCAN,
              "select email, count(*) from orders group by email"),
          new Case(
              "Join on pseudonyms",
              Steps.PSEUDONYMS,
              Baseline.COPY,
              Style.STATEMENT,
              "select c.city, count(*), sum(o.amount) from orders o"
                  + " join customers c on c.email = o.email group by c.city"),
          new Case(
              "Search for a pseudonym",
              Steps.WITH_SCRIPTS,
              Baseline.OWN_SCAN,
              Style.STATEMENT,
              "select * from customers where email = " + LadderTables.pseudonym(777)),
          new Case(
              "Top ten by a scripted column",
              Steps.WITH_SCRIPTS,
              Baseline.OWN_SCAN,
              Style.STATEMENT,
              "select id, phone from customers order by phone desc, id limit 10"),
          new Case(
              "Function with LIMIT 10",
              Steps.WITH_SCRIPTS,
              Baseline.COPY,
              Style.STATEMENT,
              "select upper(email), city from customers limit 10"),
          new Case(
              "Staged GROUP BY",
              Steps.WITH_SCRIPTS,
              Baseline.OWN_SCAN,
              Style.STATEMENT,
              "select right(phone, 2), count(*), max(id) from customers group by 1"));

  private final List<String> wrongAnswers = new ArrayList<>();

  /** PostgreSQL, unless the property names others, as in {@code MARIADB,MYSQL}. */
  static Stream<Engine> engines() {
    return Arrays.stream(System.getProperty("benchmark.engines", "POSTGRES").split(","))
        .map(Engine::valueOf);
  }

  @ParameterizedTest
  @MethodSource("engines")
  void run(Engine engine) throws Exception {
    String sizes =
        System.getProperty("benchmark.rows", engine == Engine.POSTGRES ? "10000000" : "2000000");
    Map<Case, Figures> previous = Map.of();
    int previousRows = 0;
    for (String size : sizes.split(",")) {
      int rows = Integer.parseInt(size);
      Map<Case, Figures> figures = measureAll(engine, rows);
      if (previousRows > 0) {
        printGrowth(previous, figures, (double) rows / previousRows);
      }
      previous = figures;
      previousRows = rows;
    }
    assertThat(wrongAnswers).as("the statements whose answers differ from the copy's").isEmpty();
  }

  private Map<Case, Figures> measureAll(Engine engine, int rows) throws Exception {
    Map<Case, Figures> all = new LinkedHashMap<>();
    try (Database raw = engine.create();
        Database masked = engine.create()) {
      long start = System.nanoTime();
      load(raw, masked, rows);
      print(
          "%n%s, two tables of %,d rows, loaded in %.0f s",
          engine, rows, (System.nanoTime() - start) / 1e9);
      print("| Statement | Against | Its time | Our time | Ratio | Heap | Rows transformed |");
      for (Case each : CASES.stream().filter(each -> Race.wanted(each.label())).toList()) {
        boolean scripts =
            each.steps() == Steps.WITH_SCRIPTS || Boolean.getBoolean("benchmark.scripts");
        // New JVMs, so that a statement which fails leaves nothing to the next.
        try (Contender copy = Contender.of(masked.url()).with(TIMEOUT);
            Contender ours =
                Contender.of(raw.maskedUrl(LadderTables.rules(scripts)))
                    .with(TIMEOUT, "-Xmx256m")) {
          Figures figures = measure(each, copy, ours);
          all.put(each, figures);
          print(
              "| %s | %s | %,.1f ms | %,.1f ms | %.2f | %d MB | %,d |%s",
              each.label(),
              each.baseline().label,
              figures.baselineMillis(),
              figures.millis(),
              figures.millis() / figures.baselineMillis(),
              figures.heapBytes() >> 20,
              figures.transformedRows(),
              wrongAnswers.contains(each.label()) ? " WRONG ANSWER" : "");
        } catch (Contender.NoAnswer e) {
          print(
              "| %s | %s | refused or failed: %s |",
              each.label(), each.baseline().label, e.getMessage());
        }
      }
    }
    return all;
  }

  private static void load(Database raw, Database masked, int rows) throws Exception {
    FutureTask<Void> copy =
        new FutureTask<>(
            () -> {
              LadderTables.load(masked, rows, true);
              return null;
            });
    new Thread(copy).start();
    LadderTables.load(raw, rows, false);
    copy.get();
  }

  private Figures measure(Case measured, Contender copy, Contender ours) throws IOException {
    Work work = new Work(measured.style(), measured.sql(), 1);
    // Starts the MBean server, or the driver could publish its counters only after the warm-up.
    ours.usage();
    // Connects, and compiles the scripts and the row loop.
    Work warmUp = new Work(Style.SCAN, "select * from customers where id <= 50000", 2);
    copy.run(warmUp, true);
    ours.run(warmUp, true);
    ours.usage();
    List<Reading> readings = new ArrayList<>(List.of(ours.run(work, true)));
    Contender.Usage usage = ours.usage();
    Reading expected = copy.run(work, true);
    if (readings.get(0).sum() != expected.sum()) {
      wrongAnswers.add(measured.label());
    }
    boolean againstCopy = measured.baseline() == Baseline.COPY;
    List<Reading> baselines =
        new ArrayList<>(List.of(againstCopy ? expected : ours.run(SCAN, false)));
    while (readings.size() < MAX_ROUNDS
        && Stream.concat(readings.stream(), baselines.stream()).mapToLong(Reading::nanos).sum()
            < ENOUGH_NANOS) {
      readings.add(ours.run(work, true));
      baselines.add(againstCopy ? copy.run(work, true) : ours.run(SCAN, false));
    }
    return new Figures(
        medianMillis(baselines),
        medianMillis(readings),
        usage.heapBytes(),
        usage.transformedRows());
  }

  /** Of two readings it is the shorter, since the first may have warmed something up. */
  private static double medianMillis(List<Reading> readings) {
    return readings.stream().mapToLong(Reading::nanos).sorted().toArray()[(readings.size() - 1) / 2]
        / 1e6;
  }

  private static void printGrowth(
      Map<Case, Figures> small, Map<Case, Figures> large, double factor) {
    print("%n| Growth with %.1f times the rows | Baseline's time | Our time | Heap |", factor);
    large.forEach(
        (each, after) -> {
          Figures before = small.get(each);
          if (before != null) {
            print(
                "| %s | %.1f | %.1f | %.1f |",
                each.label(),
                after.baselineMillis() / before.baselineMillis(),
                after.millis() / before.millis(),
                (double) after.heapBytes() / before.heapBytes());
          }
        });
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
