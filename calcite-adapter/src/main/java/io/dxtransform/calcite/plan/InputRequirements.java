package io.dxtransform.calcite.plan;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** What a parent asks of its input: the fields it reads, filters to apply, and a sort order. */
final class InputRequirements {
  private final BitSet needed;
  private final List<RexNode> filters;
  private final List<RelFieldCollation> order;

  /**
   * Creates the requirements.
   *
   * @param filters conditions that the input must apply
   * @param order a sort order that the input applies only if its source can
   */
  InputRequirements(BitSet needed, List<RexNode> filters, List<RelFieldCollation> order) {
    this.needed = needed;
    this.filters = filters;
    this.order = order;
  }

  static InputRequirements of(BitSet needed) {
    return of(needed, Collections.emptyList());
  }

  static InputRequirements of(BitSet needed, List<RexNode> filters) {
    return new InputRequirements(needed, filters, Collections.emptyList());
  }

  static BitSet everyField(RelNode rel) {
    return ImmutableBitSet.range(rel.getRowType().getFieldCount()).toBitSet();
  }

  static BitSet inputs(List<RexNode> expressions) {
    return RelOptUtil.InputFinder.bits(expressions, null).toBitSet();
  }

  static BitSet inputs(RexNode expression) {
    return inputs(Collections.singletonList(expression));
  }

  /** The needed fields, and those that these expressions read. */
  BitSet neededWith(List<RexNode> expressions) {
    BitSet all = inputs(expressions);
    all.or(needed);
    return all;
  }

  BitSet needed() {
    return (BitSet) needed.clone();
  }

  List<RexNode> filters() {
    return filters;
  }

  List<RelFieldCollation> order() {
    return order;
  }
}
