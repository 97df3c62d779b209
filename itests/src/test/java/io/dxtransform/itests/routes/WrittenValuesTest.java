package io.dxtransform.itests.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Project;
import io.dxtransform.itests.fixture.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a step wrote reads as it would from a column that the database itself has filled. */
class WrittenValuesTest {
  private static final Path RULES =
      Project.write(
          "rules.json",
          """
          {"tables": {"t*": {"transformer": [{"name": "dx_groovy", "parameter":
            {"code": "record.setColumn('v', record.getColumn('given')); return record"}}]}}}
          """);

  /** A type, and text that is not how the type prints it. */
  private static List<String> samples(Engine engine) {
    List<String> own =
        switch (engine) {
          case POSTGRES ->
              List.of(
                  "uuid=A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
                  "json={\"b\":1,  \"a\":2}",
                  "inet=2001:DB8:0:0:0:0:0:1/128",
                  "interval=36 hours 90 minutes",
                  "numeric=1.50e3",
                  "money=1234.5",
                  "int[]={ +1, 02 }",
                  "bool[]={yes,FALSE}",
                  "char(3)[]={\"a\", b }",
                  "text[]={\"a\", b c ,null}",
                  "uuid[]={A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}",
                  "int4range=[1,5]",
                  "timetz=1:2+3");
          case H2 ->
              List.of(
                  "uuid=A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
                  "time with time zone=01:02:03+03:00");
          default ->
              List.of(
                  "set('a','b','c')=c,a,c",
                  "datetime(3)=2024-01-02 03:04:05.012",
                  "datetime(3)=2024-01-02 03:04:05",
                  "timestamp(3) null=2024-01-02 03:04:05.789");
        };
    return Stream.concat(own.stream(), Stream.of("decimal(6,2)=1.005")).toList();
  }

  private static void fill(Database db, int table, String type, List<String> texts)
      throws SQLException {
    db.execute(
        "create table t%d (id int primary key, given text, v %s)".formatted(table, type),
        "create table copy%d (id int primary key, v %s)".formatted(table, type));
    String untyped = db.engine() == Engine.POSTGRES ? "&stringtype=unspecified" : "";
    try (Connection plain = DriverManager.getConnection(db.url() + untyped)) {
      plain.setAutoCommit(false);
      for (String into : List.of("t" + table + " (id, given)", "copy" + table)) {
        try (PreparedStatement insert =
            plain.prepareStatement("insert into " + into + " values (?, ?)")) {
          for (int i = 0; i < texts.size(); i++) {
            insert.setInt(1, i);
            insert.setString(2, texts.get(i));
            insert.execute();
          }
        }
      }
      plain.commit();
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void eachTypeReadsAsTheCopyPrintsIt(Engine engine) throws SQLException {
    try (Database db = engine.create()) {
      List<String> samples = samples(engine);
      for (int i = 0; i < samples.size(); i++) {
        String[] sample = samples.get(i).split("=");
        fill(db, i, sample[0], List.of(sample[1]));
      }
      SoftAssertions softly = new SoftAssertions();
      try (Connection masked = db.masked(RULES)) {
        for (int i = 0; i < samples.size(); i++) {
          List<String> copy = Rows.of(masked, "select v from copy" + i);
          softly
              .assertThat(Rows.of(masked, "select v from t" + i))
              .as(samples.get(i))
              .isEqualTo(copy);
          if (!samples.get(i).startsWith("set")) {
            softly
                .assertThat(Rows.of(masked, "select v from t" + i + " where id + 1 > 0"))
                .as("staged " + samples.get(i))
                .isEqualTo(copy);
          }
        }
      }
      softly.assertAll();
    }
  }

  @ParameterizedTest
  @MethodSource(Engine.SERVERS)
  void randomJsonStreamsAsTheCopyPrintsIt(Engine engine) throws SQLException {
    Random random = new Random(9);
    try (Database db = engine.create()) {
      fill(
          db,
          0,
          engine == Engine.POSTGRES ? "jsonb" : "json",
          IntStream.range(0, 400).mapToObj(i -> json(random, 3)).toList());
      try (Connection masked = db.masked(RULES)) {
        assertThat(Rows.of(masked, "explain select v from t0")).contains("route: stream");
        assertThat(Rows.of(masked, "select v from t0 order by id"))
            .containsExactlyElementsOf(Rows.of(masked, "select v from copy0 order by id"));
      }
    }
  }

  private static String json(Random random, int depth) {
    int kind = random.nextInt(depth == 0 ? 4 : 7);
    if (kind < 2) {
      return pick(random, "", "-")
          + (random.nextLong() >>> random.nextInt(64) >>> random.nextInt(2))
          + pick(random, "", "", ".0", ".50", "." + (random.nextLong() >>> 1 + random.nextInt(63)))
          + pick(random, "", "", "", "e" + (random.nextInt(60) - 30), "E+2");
    } else if (kind < 4) {
      return pick(random, string(random), string(random), "true", "null", "-0", "-0.0");
    }
    return IntStream.range(0, random.nextInt(5))
        .mapToObj(i -> (kind == 4 ? "" : string(random) + " :") + json(random, depth - 1))
        .collect(Collectors.joining(" ,\n", kind == 4 ? " [" : "{ ", kind == 4 ? "]" : "}"));
  }

  private static String string(Random random) {
    String[] parts = {
      "a", "B", "\\u0061", "é", "😀", "\\uFFFD", "\\/", "\\\"", "\\n", "\\u001F", "\\\\", ","
    };
    return IntStream.range(0, random.nextInt(3))
        .mapToObj(i -> pick(random, parts))
        .collect(Collectors.joining("", "\"", "\""));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Test
  void aTimestampWithAZoneReadsInTheSessionsZone() throws SQLException {
    try (Database db = Engine.POSTGRES.create()) {
      fill(db, 0, "timestamptz", List.of("2024-01-02 03:04:05.5", "2024-07-02 23:04:05"));
      try (Connection masked = db.masked(RULES);
          Statement statement = masked.createStatement()) {
        for (String zone : List.of("'Europe/Paris'", "-3.5", "'UTC+8'", "'+05:45'", "'AAA3BBB'")) {
          statement.execute("set time zone " + zone);
          assertThat(Rows.of(masked, "select v from t0 order by id"))
              .isEqualTo(Rows.of(masked, "select v from copy0 order by id"));
        }
      }
    }
  }
}
