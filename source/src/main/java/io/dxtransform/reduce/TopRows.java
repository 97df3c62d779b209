package io.dxtransform.reduce;

import io.dxtransform.database.Stage;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.plan.reduction.CellOrder;
import io.dxtransform.plan.reduction.SortKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops each row that surely sorts after enough others. Two rows whose order only the source knows
 * are both staged, so that neither stands in the way of later comparisons.
 */
public final class TopRows implements RowReducer {
  /** Beyond this many, keeping them sorted can cost more than staging all. */
  public static final int MOST = 20_000;

  private final Stage stage;
  private final SortKey[] keys;
  private final int count;
  private final BlockStore store;

  /** The first rows so far, in the source's order. */
  private final List<@Nullable Object[]> first = new ArrayList<>();

  private long bytes;

  public TopRows(Stage stage, List<SortKey> keys, int count, BlockStore store) {
    this.stage = stage;
    this.keys = keys.toArray(new SortKey[0]);
    this.count = count;
    this.store = store;
  }

  @Override
  public void add(@Nullable Object[] cells) throws SQLException {
    int low = 0;
    int high = first.size();
    // A binary search that starts with the last row, since most rows come after it.
    for (int probe = high - 1; low < high; probe = (low + high) >>> 1) {
      int outcomes = compare(cells, first.get(probe));
      if (outcomes == CellOrder.LESS) {
        high = probe;
      } else if ((outcomes & CellOrder.LESS) == 0) {
        low = probe + 1;
      } else {
        stage.add(remove(probe));
        stage.add(cells);
        return;
      }
    }
    if (low < count) {
      if (first.size() == count) {
        remove(count - 1);
      }
      first.add(low, cells.clone());
      bytes += Stage.bytesOf(cells);
      if (bytes > store.workingMemory()) {
        flush();
      }
    }
  }

  @SuppressWarnings("NullAway") // It does not see the annotations on another module's arrays.
  private int compare(@Nullable Object[] left, @Nullable Object[] right) {
    int outcomes = CellOrder.EQUAL;
    for (int i = 0; i < keys.length && outcomes == CellOrder.EQUAL; i++) {
      outcomes = keys[i].compare(left, right);
    }
    return outcomes;
  }

  private @Nullable Object[] remove(int index) {
    @Nullable Object[] row = first.remove(index);
    bytes -= Stage.bytesOf(row);
    return row;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public void flush() throws SQLException {
    for (@Nullable Object[] row : first) {
      stage.add(row);
    }
    first.clear();
    bytes = 0;
  }
}
