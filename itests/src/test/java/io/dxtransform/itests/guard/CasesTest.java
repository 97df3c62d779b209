package io.dxtransform.itests.guard;

import com.google.common.io.Resources;
import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays the cases in this package's {@code .cases} files. {@link Scenario} gives their format. */
class CasesTest {
  private static final List<String> FILES =
      List.of("samples", "catalog", "routines", "defaults", "roles", "deny-by-default");

  static List<Arguments> cases() throws IOException {
    List<Arguments> cases = new ArrayList<>();
    String only = System.getProperty("cases", ".*");
    for (String file : FILES) {
      String text =
          Resources.toString(
              Resources.getResource(CasesTest.class, file + ".cases"), StandardCharsets.UTF_8);
      String[] blocks =
          ("\n" + text.replaceAll("(?m)^(#.*)?\n", "").replace("\n  ", " ")).split("\ncase ");
      for (String block : Arrays.copyOfRange(blocks, 1, blocks.length)) {
        List<String> lines = block.lines().toList();
        List<String> heading = List.of(lines.get(0).split(" "));
        for (Engine engine : Engine.all()) {
          if (heading.get(0).matches(only) && !Collections.disjoint(heading, namesOf(engine))) {
            cases.add(
                Arguments.of(
                    heading.get(0), engine, Named.of(file, lines.subList(1, lines.size()))));
          }
        }
      }
    }
    return cases;
  }

  /** A case for {@code mysql} runs on each server and driver of that family. */
  private static List<String> namesOf(Engine engine) {
    return switch (engine) {
      case POSTGRES -> List.of("pg");
      case H2 -> List.of("h2");
      case MARIADB -> List.of("maria", "mysql");
      case MARIADB_CONNECTOR_J -> List.of("connector-j", "mysql");
      case MYSQL -> List.of("mysql");
      case SQLITE -> List.of("sqlite");
    };
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("cases")
  void holds(String name, Engine engine, List<String> lines) throws Exception {
    try (Scenario scenario = new Scenario(engine)) {
      for (String line : lines) {
        scenario.play(name + " on " + engine, line);
      }
    }
  }
}
