package io.dxtransform.reduce;

import io.dxtransform.database.Stage;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.plan.reduction.CellOrder;
import io.dxtransform.plan.reduction.RowGrouping;
import io.dxtransform.plan.reduction.SortKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stages, for each group of rows, its first row with the group's size as its weight, and with a
 * weight of 0 the rows that may hold its extremes. All are real rows, so they meet the conditions
 * that the group met. The source does the real grouping, so a group may be staged more than once,
 * and only identical cells need fall into one.
 */
public final class GroupedRows implements RowReducer {
  /** A group and its entry in the map, without its rows. */
  private static final int GROUP_BYTES = 128;

  private static final @Nullable Object[] NONE = {};

  private final Stage stage;
  private final int[] keys;
  private final int[] counted;
  private final SortKey[] extremes;
  private final boolean weighted;
  private final BlockStore store;
  private final Map<Group, Group> groups = new LinkedHashMap<>();
  private final Group probe;
  private long rows;
  private long bytes;

  /** Set once most rows have turned out to be alone in their groups. */
  private boolean passesAll;

  /** In a weighted stage, each row comes with a weight of 1. */
  public GroupedRows(Stage stage, RowGrouping grouping, BlockStore store) {
    this.stage = stage;
    this.keys = grouping.keys();
    this.counted = grouping.counted();
    this.extremes = grouping.extremes.toArray(new SortKey[0]);
    this.weighted = grouping.weighted;
    this.store = store;
    this.probe = new Group(NONE);
  }

  @Override
  public void add(@Nullable Object[] cells) throws SQLException {
    if (passesAll) {
      stage.add(cells);
      return;
    }
    probe.first = cells;
    Group group = groups.get(probe);
    if (group == null) {
      group = new Group(cells.clone());
      groups.put(group, group);
      bytes += GROUP_BYTES + Stage.bytesOf(cells);
    } else {
      for (int i = 0; i < extremes.length; i++) {
        offer(group, i, cells);
      }
    }
    group.size++;
    rows++;
    if (bytes > store.workingMemory()) {
      passesAll = 2L * groups.size() > rows;
      flush();
    }
  }

  @SuppressWarnings("NullAway") // It does not see the annotations on another module's arrays.
  private void offer(Group group, int extreme, @Nullable Object[] cells) throws SQLException {
    SortKey key = extremes[extreme];
    if (cells[key.column] == null) {
      return;
    }
    @Nullable Object[] best = group.best.get(extreme);
    int outcomes = best == NONE ? CellOrder.LESS : key.compare(cells, best);
    if (outcomes == CellOrder.LESS) {
      replace(group, extreme, cells.clone());
    } else if ((outcomes & CellOrder.LESS) != 0 && stageOnce(group, key, cells)) {
      // Only the source can order the two. Either may be the odd one, so neither stays.
      stageOnce(group, key, best);
      replace(group, extreme, NONE);
    }
  }

  private void replace(Group group, int extreme, @Nullable Object[] row) {
    bytes += ownBytes(group, row) - ownBytes(group, group.best.get(extreme));
    group.best.set(extreme, row);
  }

  private static long ownBytes(Group group, @Nullable Object[] row) {
    return row == group.first ? 0 : Stage.bytesOf(row);
  }

  /** Stages a row for its value in a column, unless the group has had that value. */
  private boolean stageOnce(Group group, SortKey key, @Nullable Object[] row) throws SQLException {
    group.staged = group.staged == null ? new HashSet<>() : group.staged;
    if (!group.staged.add(Arrays.asList(key.column, row[key.column]))) {
      return false;
    }
    bytes += GROUP_BYTES + Stage.bytesOf(row);
    stage(row.clone(), 0);
    return true;
  }

  private void stage(@Nullable Object[] row, long weight) throws SQLException {
    if (weighted) {
      row[row.length - 1] = Long.toString(weight);
    }
    stage.add(row);
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public void flush() throws SQLException {
    for (Iterator<Group> each = groups.keySet().iterator(); each.hasNext(); each.remove()) {
      Group group = each.next();
      stage(group.first, group.size);
      for (@Nullable Object[] row : group.best) {
        if (row != NONE && row != group.first) {
          stage(row, 0);
        }
      }
    }
    rows = 0;
    bytes = 0;
  }

  /** It is its own key in the map, by the cells of its first row. */
  private final class Group {
    @Nullable Object[] first;

    /** For each extreme, the row that holds it so far; NONE if all candidates have been staged. */
    final List<@Nullable Object[]> best = new ArrayList<>(extremes.length);

    /** The columns and values for which rows have been staged. */
    @Nullable Set<Object> staged;

    long size;

    Group(@Nullable Object[] first) {
      this.first = first;
      while (best.size() < extremes.length) {
        best.add(first);
      }
    }

    @Override
    public int hashCode() {
      int hash = 0;
      for (int column : keys) {
        hash = 31 * hash + Objects.hashCode(first[column]);
      }
      for (int column : counted) {
        hash = 31 * hash + (first[column] == null ? 0 : 1);
      }
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Group)) {
        return false;
      }
      @Nullable Object[] cells = ((Group) other).first;
      boolean same = true;
      for (int i = 0; same && i < keys.length; i++) {
        same = Objects.equals(first[keys[i]], cells[keys[i]]);
      }
      for (int i = 0; same && i < counted.length; i++) {
        same = (first[counted[i]] == null) == (cells[counted[i]] == null);
      }
      return same;
    }
  }
}
