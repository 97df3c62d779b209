package io.dxtransform.itests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.ChildJvm.Result;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The rules that scan drafts, the gateway, pg_dump and a restore, as docs/masked-copy.md has them.
 */
class MaskedCopyTest {
  private static final String MARKER =
      "(?i)secret|7\\.?654321|765-4321|736563726574|10\\.76\\.54\\.";

  @ParameterizedTest
  @CsvSource({"mask, plain parallel", "fake, custom"})
  void theDumpRestoresWithEveryConstraintAndHoldsNoMarker(String style, String forms)
      throws Exception {
    try (Database db = Engine.POSTGRES.create();
        InputStream schema = getClass().getResourceAsStream("clinic.sql")) {
      db.script(new String(schema.readAllBytes(), UTF_8));
      Database reader = db.newUser("all tables in schema public", "all sequences in schema public");
      Result scan = CommandLineTest.run(reader, "scan", "--style=" + style);
      assertThat(scan.lines()).isNotEmpty();
      assertThat(scan.err()).doesNotContain("warning");
      assertThat(scan.out())
          .contains("${env.MASK_KEY}")
          .doesNotContainPattern("Secret|secret[0-9@]|654321");
      String rules = scan.out().replace("${env.MASK_KEY}", "key");
      String config = "--config=" + Project.write("rules.json", rules);
      assertThat(CommandLineTest.run(reader, "scan", config).lines()).isEmpty();
      if (style.equals("mask")) {
        assertThat(CommandLineTest.run(reader, "check", config).err())
            .contains("rules are valid")
            .doesNotContain("warning");
      }
      try (RunningGateway gateway =
          RunningGateway.on(reader, rules).jvmOptions("-XX:TieredStopAtLevel=1").start()) {
        for (String form : forms.split(" ")) {
          try (Database copy = Engine.POSTGRES.create()) {
            dumpAndRestore(gateway, form, copy);
            assertIsMaskedCopy(copy, db);
          }
        }
      }
    }
  }

  private static void dumpAndRestore(RunningGateway gateway, String form, Database copy)
      throws Exception {
    String file = Project.scratch().resolve("dump").toString();
    String from = "--dbname=" + uri(gateway.url(), "ann", RunningGateway.PASSWORD);
    String to = "--dbname=" + uri(copy);
    if (form.equals("plain")) {
      run("pg_dump", from, "--file=" + file);
      assertThat(Files.readString(Path.of(file))).doesNotContainPattern(MARKER);
      run("psql", to, "-X", "--set=ON_ERROR_STOP=1", "--file=" + file);
    } else {
      boolean parallel = form.equals("parallel");
      run(
          "pg_dump",
          from,
          "--file=" + file,
          parallel ? "--format=directory" : "--format=custom",
          "--jobs=" + (parallel ? 3 : 1));
      run("pg_restore", to, "--exit-on-error", file);
    }
  }

  private static void assertIsMaskedCopy(Database copy, Database original) throws Exception {
    // Types, defaults, NOT NULL, constraints, indexes, partitions, views and routines.
    // A step sees a CHAR(n) without its padding, and leaves a VARCHAR(n).
    assertThat(definitions(copy))
        .isEqualTo(
            definitions(original).stream()
                .map(line -> line.replace("character(20)", "character varying(20)"))
                .toList());
    assertThat(run("pg_dump", "--dbname=" + uri(copy), "--data-only"))
        .doesNotContainPattern(MARKER);
    String facts =
        """
        select (select count(*) from visits v join patients p on p.email = v.patient and p.ssn = v.insured),
          (select count(*) from staff s join staff boss on boss.tax_id = s.boss),
          (select count(*) from doctors), (select count(*) from children_young), (select count(*) from gold),
          (select count(*) from patients where profile ->> 'plan' = 'gold' and notes = 'fine' and full_name like first_name || ' %'),
          (select name from rooms), (select last_value from tickets), (select last_value from patients_id_seq),
          (select last_value from visits_id_seq), exists (select from surnames)
        """;
    try (Connection masked = copy.connect();
        Connection raw = original.connect()) {
      assertThat(Rows.of(masked, facts)).isEqualTo(Rows.of(raw, facts));
    }
  }

  private static List<String> definitions(Database db) throws Exception {
    // The restrict lines hold a random key.
    return run("pg_dump", "--dbname=" + uri(db), "--schema-only")
        .lines()
        .filter(line -> !line.matches("\\\\(un)?restrict .*"))
        .toList();
  }

  private static String uri(Database db) {
    return uri(db.bareUrl(), db.user(), Database.PASSWORD);
  }

  private static String uri(String jdbcUrl, String user, String password) {
    return jdbcUrl.replace(
        "jdbc:postgresql://", "postgresql://" + user + ":" + password.replace(" ", "%20") + "@");
  }

  private static String run(String program, String... arguments) throws IOException {
    String home = System.getenv().getOrDefault("POSTGRES_HOME", "");
    List<String> command =
        new ArrayList<>(List.of(home.isEmpty() ? program : home + "/bin/" + program));
    command.addAll(List.of(arguments));
    Path output = Project.scratch().resolve("output");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      int status = process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue();
      assertThat(status).as("%s's status, after%n%s", program, Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
