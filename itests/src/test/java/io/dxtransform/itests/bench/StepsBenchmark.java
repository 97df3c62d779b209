package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What one of the steps that keep data usable adds to a scan of a million rows. */
class StepsBenchmark {
  private static final int ROWS = 1_000_000;
  private static final Contender.Work SCAN =
      new Contender.Work(Contender.Style.SCAN, "select * from people", 1);

  /** Backticks stand for double quotes. */
  private record Case(String step, String value, String parameter) {
    String label() {
      return step + " on " + value;
    }

    String rules() {
      return ("{`errorLimit`: {`record`: 0}, `tables`: {`people`: {`transformer`: [{`name`: `%s`, `parameter`: {%s}}]}}}")
          .formatted(step, parameter)
          .replace('`', '"');
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case("dx_fpe", "an e-mail address", "`column`: `email`, `key`: `k`"),
          new Case(
              "dx_fake", "an e-mail address", "`column`: `email`, `kind`: `email`, `key`: `k`"),
          new Case("dx_shift", "a date", "`column`: `born`, `by`: `id`, `range`: 30, `key`: `k`"),
          new Case(
              "dx_json",
              "jsonb",
              "`column`: `doc`, `path`: `$..ssn`, `transformer`: [{`name`: `dx_mask`}]"),
          new Case("dx_redact", "a note", "`column`: `note`"));

  /** All cases share the bare driver's laps, which halves the time. */
  @Test
  void scans() throws SQLException, IOException {
    List<Case> cases = CASES.stream().filter(each -> Race.wanted(each.label())).toList();
    List<Contender> contenders = new ArrayList<>();
    try (Database db = Engine.POSTGRES.create()) {
      db.execute(
          """
          create unlogged table people as select i id, ('name ' || i)::varchar(40) name,
            (13800000000 + i)::varchar(11) phone, ('user' || i || '@example.com')::varchar(40) email,
            'Order ' || i || ' is late. Call ' || 13800000000 + i || ' or write to user' || i || '@example.com.' note,
            jsonb_build_object('plan', 'gold', 'visits', i % 100, 'contact', jsonb_build_object('ssn', '123-45-' || i % 9973)) doc,
            'active'::varchar(10) status, (i * 37 % 100000 / 100.0)::numeric(12, 2) balance,
            date '1950-01-01' + (i % 20000)::int born, timestamp '2024-01-01 08:30:00' created
          from
          """
              + People.numbers(db, ROWS),
          "vacuum analyze");
      contenders.add(Contender.of(db.url()));
      long raw = contenders.get(0).run(SCAN, true).sum();
      for (Case each : cases) {
        Contender masked = Contender.of(db.maskedUrl(Project.write("rules.json", each.rules())));
        contenders.add(masked);
        assertThat(masked.run(SCAN, true).sum()).as(each.label()).isNotEqualTo(raw);
      }
      double[] result =
          Race.run(each -> each.run(SCAN, false).nanos(), contenders.toArray(Contender[]::new));
      System.out.println("| Scan with | Bare driver | dxtransform |");
      for (int i = 0; i < cases.size(); i++) {
        Race.print(cases.get(i).label(), new double[] {result[0], result[i + 1]});
      }
    } finally {
      contenders.forEach(Contender::close);
    }
  }
}
