package io.dxtransform.rules;

import static io.dxtransform.rules.Bench.step;
import static io.dxtransform.rules.Bench.steps;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Runs one step on the column {@code v} of a table that also has an {@code id}. */
abstract class StepLaws {
  @TempDir Path folder;

  Bench bench(String type, String name, String parameter) throws Exception {
    return new Bench(
        folder, "id bigint, v " + type, steps(step(name, "`column`: `v`, " + parameter)));
  }

  List<String> outcomes(String type, String name, String parameter, List<String> values)
      throws Exception {
    List<String> outcomes = new ArrayList<>();
    try (Bench bench = bench(type, name, parameter)) {
      for (String value : values) {
        outcomes.add(bench.outcome(value));
      }
    }
    return outcomes;
  }

  List<String> outcomes(String type, String name, String parameter, String... values)
      throws Exception {
    return outcomes(type, name, parameter, Arrays.asList(values));
  }

  /** Why the connect fails. */
  String refusal(String type, String name, String parameter) {
    return catchThrowableOfType(SQLException.class, () -> bench(type, name, parameter).close())
        .getMessage();
  }

  static List<String> numbered(String format, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> String.format(java.util.Locale.ROOT, format, i))
        .toList();
  }
}
