package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import io.dxtransform.error.SqlCloseable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A stable external merge sort. Whenever memory runs short, the rows so far go to disk as one
 * sorted run. With a limit, it holds no more than twice the rows that will be read.
 */
final class Sorter implements SqlCloseable {
  private final Comparator<@Nullable Object[]> order;
  private final long limit;
  private final QueryContext context;
  private final QueryMemory.Share share;
  private final ArrayList<@Nullable Object[]> rows = new ArrayList<>();
  private Runs runs;
  private long widestRow;

  /** Rows after the first {@code limit} may be missing from the result. */
  Sorter(Comparator<@Nullable Object[]> order, long limit, QueryContext context) {
    this.order = order;
    this.limit = Math.min(limit, Long.MAX_VALUE / 4);
    this.context = context;
    this.share = context.share();
    this.runs = new Runs();
  }

  void add(@Nullable Object[] row) throws SQLException {
    long bytes = SqlValues.size(row) + RowBuffer.SLOT;
    widestRow = Math.max(widestRow, bytes);
    rows.add(row);
    if (!share.tryTake(bytes)) {
      spill();
    } else if (rows.size() > 2 * limit + 16) {
      rows.sort(order);
      while (rows.size() > limit) {
        share.take(-SqlValues.size(rows.remove(rows.size() - 1)) - RowBuffer.SLOT);
      }
    }
  }

  private RowStream sortInMemory() {
    rows.sort(order);
    int[] next = {0};
    return () -> {
      context.checkRunning();
      return next[0] < rows.size() ? rows.get(next[0]++) : null;
    };
  }

  private void spill() throws SQLException {
    runs.add(sortInMemory());
    freeMemory();
  }

  private void freeMemory() {
    rows.clear();
    rows.trimToSize();
    share.close();
  }

  /** The rows in order. Closing them closes the sorter. */
  RowStream sorted() throws SQLException {
    if (runs.count() == 0) {
      return sortInMemory().closing(this);
    }
    spill();
    // Each run that is being merged has one block and one row in memory.
    int fanIn = 2;
    while (fanIn < runs.count() && share.tryTake(SpilledRows.BLOCK_BYTES + 2 * widestRow)) {
      fanIn++;
    }
    while (runs.count() > fanIn) {
      Runs longer = new Runs();
      for (int first = 0; first < runs.count(); first += fanIn) {
        longer.add(runs.merge(first, Math.min(first + fanIn, runs.count())));
      }
      runs.rows.close();
      runs = longer;
    }
    return runs.merge(0, runs.count()).closing(this);
  }

  @Override
  public void close() {
    freeMemory();
    runs.rows.close();
  }

  /** Sorted runs, one after another in one list on disk. */
  private final class Runs {
    private final SpilledRows rows = new SpilledRows(context);
    private final List<Integer> ends = new ArrayList<>();

    int count() {
      return ends.size();
    }

    void add(RowStream sorted) throws SQLException {
      long room = limit;
      for (@Nullable Object[] row = sorted.next(); row != null && room-- > 0; row = sorted.next()) {
        rows.add(row);
      }
      ends.add(rows.size());
    }

    RowStream merge(int first, int end) throws SQLException {
      PriorityQueue<Cursor> cursors =
          new PriorityQueue<>(
              (a, b) -> {
                int sign = order.compare(a.row, b.row);
                return sign != 0 ? sign : Integer.compare(a.end, b.end);
              });
      for (int run = first; run < end; run++) {
        new Cursor(rows.reader(1), run == 0 ? 0 : ends.get(run - 1), ends.get(run))
            .advance(cursors);
      }
      return () -> {
        context.checkRunning();
        Cursor least = cursors.poll();
        if (least == null) {
          return null;
        }
        @Nullable Object[] row = least.row;
        least.advance(cursors);
        return row;
      };
    }
  }

  /** A place in one run. */
  private static final class Cursor {
    private final SpilledRows.Reader reader;
    private final int end;
    private int next;
    private @Nullable Object[] row = Expr.NO_ROW;

    Cursor(SpilledRows.Reader reader, int start, int end) {
      this.reader = reader;
      this.next = start;
      this.end = end;
    }

    /** Reads the next row, and queues up with it if there is one. */
    void advance(PriorityQueue<Cursor> queue) throws SQLException {
      if (next < end) {
        row = reader.get(next++);
        queue.add(this);
      }
    }
  }
}
