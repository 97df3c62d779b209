package io.dxtransform.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Runs contenders in turns, and gives each one's time as a ratio to the first one's. */
final class Race {
  /** One timed run. */
  interface Lap {
    long nanos(Contender contender) throws IOException;
  }

  private static final int WARM_UPS = 3;
  private static final int ROUNDS = Integer.getInteger("benchmark.rounds", 7);

  private Race() {}

  /** Whether a row of the report was asked for. */
  static boolean wanted(String label) {
    return Pattern.compile(System.getProperty("benchmark.only", "")).matcher(label).find();
  }

  /**
   * Checks that the second contender reads what the copy holds, and reports the row if it is
   * wanted.
   */
  static List<double[]> report(
      String label, Contender.Work work, Contender copy, Contender... contenders)
      throws IOException {
    if (!wanted(label)) {
      return List.of();
    }
    assertThat(contenders[1].run(work, true).sum())
        .as("the values of %s", label)
        .isEqualTo(copy.run(work, true).sum());
    double[] result = run(contender -> contender.run(work, false).nanos(), contenders);
    print(label, result);
    return List.of(result);
  }

  /** The first contender's median in milliseconds, and then each other one's median ratio. */
  static double[] run(Lap lap, Contender... contenders) throws IOException {
    double[][] results = new double[contenders.length][ROUNDS];
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
      long[] nanos = new long[contenders.length];
      for (int turn = 0; turn < nanos.length; turn++) {
        int next = Math.floorMod(round + turn, nanos.length);
        nanos[next] = lap.nanos(contenders[next]);
      }
      for (int i = 0; i < nanos.length && round >= 0; i++) {
        results[i][round] = i == 0 ? nanos[0] / 1e6 : (double) nanos[i] / nanos[0];
      }
    }
    return Arrays.stream(results)
        .mapToDouble(all -> Arrays.stream(all).sorted().toArray()[ROUNDS / 2])
        .toArray();
  }

  static void print(String label, double[] result) {
    StringBuilder row =
        new StringBuilder(String.format(Locale.ROOT, "| %s | %.1f ms |", label, result[0]));
    Arrays.stream(result)
        .skip(1)
        .forEach(ratio -> row.append(String.format(Locale.ROOT, " %.2f |", ratio)));
    System.out.println(row);
  }
}
