package io.dxtransform.chain.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The counters of one table and of each of its steps. */
public final class TableCounters {
  private final Counters table;
  final List<String> stepNames;
  private final List<Counters> steps = new ArrayList<>();

  public TableCounters(String table, List<String> stepNames) {
    this.table = new Counters(table);
    this.stepNames = stepNames;
    for (String name : stepNames) {
      steps.add(new Counters(name));
    }
  }

  /** Counters for the same table and steps, at zero. */
  public TableCounters blank() {
    return new TableCounters(table.getName(), stepNames);
  }

  public Counters table() {
    return table;
  }

  public Counters step(int position) {
    return steps.get(position);
  }

  @Override
  public String toString() {
    return steps.stream()
        .map(Counters::toString)
        .collect(Collectors.joining("; ", table + " (", ")"));
  }
}
