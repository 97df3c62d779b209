package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Deals out the lines of {@code settings.txt}, each once before any comes again. */
final class Settings {
  private final List<String> all;
  private final List<String> left = new ArrayList<>();

  Settings(Engine engine) throws IOException {
    all =
        Resources.lines("settings.txt").stream()
            .map(line -> line.split(" +", 2))
            .filter(parts -> Resources.names(parts[0], engine))
            .map(parts -> parts[1])
            .toList();
  }

  /** A SET statement. */
  String next(Dice dice) {
    if (left.isEmpty()) {
      left.addAll(all);
    }
    String[] parts = left.remove(dice.below(left.size())).split("[{}]");
    return parts[0] + dice.pick(parts[1].split("\\|"));
  }
}
