package io.dxtransform.itests.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Seeded choices. The same seed makes the same tables, chains and statements. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** The seeds of a test's rounds, which two system properties can move and multiply. */
  static long[] seeds(int rounds) {
    long first = Long.getLong("conformance.seed", 1);
    return LongStream.range(first, first + Integer.getInteger("conformance.rounds", rounds))
        .toArray();
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> shuffled = new ArrayList<>();
    items.forEach(item -> shuffled.add(below(shuffled.size() + 1), item));
    return shuffled;
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }
}
