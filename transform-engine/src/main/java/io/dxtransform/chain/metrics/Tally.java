package io.dxtransform.chain.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The counters of one table and of each of its steps. */
public final class Tally {
  private final Counters table;
  private final List<String> stepNames;
  private final List<Counters> steps = new ArrayList<>();

  public Tally(String table, List<String> stepNames) {
    this.table = new Counters(table);
    this.stepNames = stepNames;
    for (String name : stepNames) {
      steps.add(new Counters(name));
    }
  }

  /** A tally of the same table and steps, at zero. */
  public Tally blank() {
    return new Tally(table.getName(), stepNames);
  }

  public Counters table() {
    return table;
  }

  public Counters step(int position) {
    return steps.get(position);
  }

  List<String> stepNames() {
    return stepNames;
  }

  @Override
  public String toString() {
    return steps.stream()
        .map(Counters::toString)
        .collect(Collectors.joining("; ", table + " (", ")"));
  }
}
