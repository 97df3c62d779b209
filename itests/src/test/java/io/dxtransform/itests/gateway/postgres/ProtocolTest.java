package io.dxtransform.itests.gateway.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.gateway.RunningGateway;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The same messages get the same answers from the gateway as from a server that holds the copy. */
class ProtocolTest {
  private static final int SEEDS = Integer.getInteger("protocol.seeds", 150);

  private static final List<String> QUERIES =
      List.of(
          "select id, phone from people order by id",
          "select id, phone, born from people where id > 90 order by id limit 7 offset 2",
          "select upper(phone) from people where id < 12 order by id",
          "select o.id, p.phone from orders o left join people p on p.id = o.person order by o.id limit 9",
          "select count(*) from people",
          "select id from orders order by id",
          "select nope from people",
          "select 1 / (id - 4) from people where id = 4");

  private static final List<String> COMMANDS =
      List.of(
          "begin",
          "commit",
          "rollback",
          "savepoint s",
          "rollback to s",
          "set timezone = 'UTC'",
          "set local timezone = 'Asia/Tokyo'",
          "show timezone",
          "fetch 2 from c",
          "move 3 in c",
          "close c",
          "fetch all c",
          "deallocate a");

  private static Database source;
  private static Database copy;
  private static Database copyReader;
  private static final Map<String, RunningGateway> GATEWAYS = new LinkedHashMap<>();

  @BeforeAll
  static void start() throws IOException, SQLException {
    source = Engine.POSTGRES.create();
    copy = Engine.POSTGRES.create();
    Database reader = People.create(source);
    copyReader = People.createCopy(copy);
    GATEWAYS.put(
        "built-in steps", RunningGateway.on(reader, People.rules(People.BUILT_IN)).start());
    GATEWAYS.put("a script", RunningGateway.on(reader, People.rules(People.SCRIPT)).start());
  }

  @AfterAll
  static void stop() throws SQLException {
    GATEWAYS.values().forEach(RunningGateway::close);
    source.close();
    copy.close();
  }

  static Stream<Arguments> cases() throws IOException {
    String file =
        Resources.toString(
            Resources.getResource(ProtocolTest.class, "protocol.txt"), StandardCharsets.UTF_8);
    return Arrays.stream(file.split("(?m)^= "))
        .skip(1)
        .map(block -> block.lines().filter(line -> !line.isBlank()).toList())
        .map(lines -> Arguments.of(lines.get(0), lines.subList(1, lines.size())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void answersAsTheCopyDoes(String name, List<String> lines) throws IOException {
    compare(name, List.of(lines));
  }

  @Test
  void answersAnyOrderOfMessagesAsTheCopyDoes() throws IOException {
    compare(
        "seeded",
        LongStream.range(0, SEEDS).mapToObj(seed -> randomScript(new Random(seed))).toList());
  }

  private static List<String> randomScript(Random random) {
    List<String> lines = new ArrayList<>(List.of(random.nextBoolean() ? "Q begin" : "S"));
    while (lines.size() < 16) {
      String query =
          QUERIES.get(random.nextInt(random.nextInt(4) == 0 ? QUERIES.size() : QUERIES.size() - 2));
      String command = COMMANDS.get(random.nextInt(COMMANDS.size()));
      String statement = random.nextBoolean() ? "-" : "a";
      String portal = random.nextBoolean() ? "-" : "c";
      String bind = "B " + portal + " " + statement + (random.nextBoolean() ? " t" : " b");
      String execute = "E " + portal + " " + random.nextInt(4) * 3;
      lines.addAll(
          switch (random.nextInt(9)) {
            case 0, 1 ->
                List.of(
                    "CS " + statement,
                    "CP " + portal,
                    "P " + statement + " " + query,
                    bind,
                    "DP " + portal,
                    execute);
            case 2 ->
                List.of(
                    "CS " + statement,
                    "P " + statement + " " + query,
                    "DS " + statement,
                    "CP " + portal,
                    bind,
                    execute,
                    execute);
            case 3 -> List.of("CS x", "CP x", "P x " + command, "B x x t", "E x");
            case 4 -> List.of("S", "Q " + command);
            case 5 ->
                List.of(
                    "S",
                    "Q declare c no scroll cursor for "
                        + QUERIES.get(random.nextInt(QUERIES.size() - 2)));
            case 6 -> List.of("S", "Q " + query + "; select 1");
            case 7 -> List.of("E c 2");
            default -> List.of("S");
          });
    }
    lines.addAll(List.of("S", "Q rollback", "Q discard all"));
    return lines;
  }

  private static void compare(String name, List<List<String>> scripts) throws IOException {
    for (Map.Entry<String, RunningGateway> gateway : GATEWAYS.entrySet()) {
      try (WireClient direct = WireClient.to(copyReader);
          WireClient relayed = WireClient.to(gateway.getValue(), source, "ann")) {
        for (List<String> script : scripts) {
          List<String> expected = Script.play(direct, script);
          List<String> actual = Script.play(relayed, script);
          int at = Arrays.mismatch(expected.toArray(), actual.toArray());
          assertThat(at)
              .withFailMessage(
                  () ->
                      "%s, under %s%nafter: %s%ncopy:    %s%ngateway: %s%n%s"
                          .formatted(
                              name,
                              gateway.getKey(),
                              expected.subList(0, at).stream()
                                  .filter(line -> line.matches("[>EZ] .*"))
                                  .toList(),
                              around(expected, at),
                              around(actual, at),
                              gateway.getValue().log()))
              .isNegative();
        }
      }
    }
  }

  private static List<String> around(List<String> lines, int at) {
    return lines.subList(Math.max(0, at - 1), Math.min(lines.size(), at + 3));
  }
}
