package io.dxtransform.plan.reduction;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Says that a few rows can stand for all that agree in some columns: one that carries their count,
 * and those that may hold a least or greatest value.
 */
public final class RowGrouping {
  private final BitSet keys;
  private final BitSet counted;

  /** For each MIN and MAX, the order in which the wanted value comes first. */
  public final List<SortKey> extremes;

  /** Whether the stage's last column says how many rows each of its rows stands for. */
  public final boolean weighted;

  /**
   * Both sets hold indexes of the stage's columns.
   *
   * @param keys those in whose values the rows of a group agree
   * @param counted those that are NULL in all rows of a group, or in none
   */
  public RowGrouping(BitSet keys, BitSet counted, List<SortKey> extremes, boolean weighted) {
    this.keys = (BitSet) keys.clone();
    this.counted = (BitSet) counted.clone();
    this.extremes = Collections.unmodifiableList(new ArrayList<>(extremes));
    this.weighted = weighted;
  }

  public int[] keys() {
    return keys.stream().toArray();
  }

  public int[] counted() {
    return counted.stream().toArray();
  }
}
