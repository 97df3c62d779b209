package io.dxtransform.itests.conformance;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what a run has tested, so that no kind of statement drops out unnoticed. */
final class Coverage {
  private final Map<String, Integer> counts = new TreeMap<>();

  /** Names a kind that must occur, and counts it if it just did. */
  void expect(String kind, boolean occurred) {
    counts.merge(kind, occurred ? 1 : 0, Integer::sum);
  }

  int count(String kind) {
    return counts.getOrDefault(kind, 0);
  }

  List<String> missing() {
    return counts.keySet().stream().filter(kind -> count(kind) == 0).toList();
  }

  @Override
  public String toString() {
    return counts.toString();
  }
}
