package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.run.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An operator, with its estimated row count, its EXPLAIN lines, and the slot of each field. A field
 * is a column in Calcite's numbering, and a slot is an index into the arrays that are our rows.
 */
final class PlanNode {
  private final Operator operator;
  private final Map<Integer, Integer> slots;
  private final int width;
  private final List<String> lines = new ArrayList<>();
  private double tableRows = 1;
  private double share = 1;
  private boolean ordered;

  /** The title is the node's line in EXPLAIN. A node with an empty title is not shown. */
  PlanNode(
      Operator operator, Map<Integer, Integer> slots, int width, String title, PlanNode... inputs) {
    this.operator = operator;
    this.slots = slots;
    this.width = width;
    if (!title.isEmpty()) {
      lines.add(title);
    }
    for (PlanNode input : inputs) {
      input.lines.forEach(line -> lines.add(title.isEmpty() ? line : "  " + line));
      tableRows = Math.max(tableRows, input.tableRows);
      share *= input.share;
    }
  }

  /** The slots of rows that hold just these fields, in their order. */
  static Map<Integer, Integer> packed(BitSet fields) {
    Map<Integer, Integer> slots = new HashMap<>();
    fields.stream().forEach(field -> slots.put(field, slots.size()));
    return slots;
  }

  /** An operator on this one's rows, which leaves their layout and order as they are. */
  PlanNode then(Operator next, String title, List<PlanNode> subqueries) {
    PlanNode node = new PlanNode(next, slots, width, title, this).ordered(ordered);
    return node.withSubqueries(subqueries);
  }

  /** Shows the plans of subqueries below this one. */
  PlanNode withSubqueries(List<PlanNode> subqueries) {
    for (PlanNode subquery : subqueries) {
      lines.add("subquery");
      subquery.lines.forEach(line -> lines.add("  " + line));
    }
    return this;
  }

  /** This node as an input whose fields start at an offset among those of a join. */
  PlanNode shifted(int offset) {
    Map<Integer, Integer> moved = new HashMap<>();
    slots.forEach((field, slot) -> moved.put(field + offset, slot));
    return new PlanNode(operator, moved, width, "", this);
  }

  /** The slots of rows that hold this node's values and then the other's. */
  Map<Integer, Integer> slotsWith(PlanNode other) {
    Map<Integer, Integer> both = new HashMap<>(slots);
    other.slots.forEach((field, slot) -> both.put(field, width + slot));
    return both;
  }

  PlanNode withEstimate(double tableRows, double share) {
    this.tableRows = tableRows;
    this.share = share;
    return this;
  }

  PlanNode withSelectivity(double fraction) {
    return withEstimate(tableRows, share * fraction);
  }

  PlanNode ordered(boolean ordered) {
    this.ordered = ordered;
    return this;
  }

  /** Whether its rows come in the sort order that the parent asked for. */
  boolean isOrdered() {
    return ordered;
  }

  /** A guess at how many rows it gives. */
  double rows() {
    return tableRows * share;
  }

  Operator operator() {
    return operator;
  }

  int slot(int field) {
    return Objects.requireNonNull(slots.get(field));
  }

  boolean holds(BitSet fields) {
    return fields.stream().allMatch(slots::containsKey);
  }

  int width() {
    return width;
  }

  List<String> lines() {
    return lines;
  }
}
