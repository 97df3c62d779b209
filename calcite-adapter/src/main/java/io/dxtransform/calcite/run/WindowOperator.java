package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Adds the value of one window function to each row, as its last. */
public final class WindowOperator implements Operator {
  /** A function of a row's place in its partition. */
  public interface WindowFunction {
    @Nullable Object at(Partition partition) throws SQLException;
  }

  /** An end of a frame, as the index of a row. It may lie outside the partition. */
  public interface FrameBound {
    long of(Partition partition);
  }

  private final Operator input;
  private final Comparator<@Nullable Object[]> partitioning;
  private final Comparator<@Nullable Object[]> order;
  private final WindowFunction function;

  public WindowOperator(
      Operator input,
      Comparator<@Nullable Object[]> partitioning,
      Comparator<@Nullable Object[]> order,
      WindowFunction function) {
    this.input = input;
    this.partitioning = partitioning;
    this.order = order;
    this.function = function;
  }

  @Override
  public RowStream open(QueryContext context, ScanHints hints) throws SQLException {
    RowBuffer buffer = RowBuffer.of(input, context, ScanHints.ALL);
    List<@Nullable Object[]> rows = buffer.rows();
    rows.sort(partitioning.thenComparing(order));
    for (int start = 0; start < rows.size(); ) {
      int end = endOfRun(rows, start, partitioning);
      Partition partition = new Partition(rows.subList(start, end), context);
      for (int i = 0; i < end - start; i++) {
        context.checkRunning();
        partition.moveTo(i, order);
        Object value = function.at(partition);
        buffer.take(Long.BYTES + (value == null ? 0 : SqlValues.sizeOf(value)));
        rows.set(start + i, ArrayUtils.add(rows.get(start + i), value));
      }
      partition.account.close();
      start = end;
    }
    return buffer;
  }

  private static int endOfRun(
      List<@Nullable Object[]> rows, int start, Comparator<@Nullable Object[]> order) {
    int end = start + 1;
    while (end < rows.size() && order.compare(rows.get(start), rows.get(end)) == 0) {
      end++;
    }
    return end;
  }

  /** The sorted rows of one partition, and the current row's place among them, from 0. */
  public static final class Partition {
    private final List<@Nullable Object[]> rows;
    private final QueryContext context;
    private final RowBuffer account;
    private int current;
    private int firstPeer;
    private int lastPeer = -1;
    private int peerGroups;
    private Aggregator.@Nullable Group state;
    private long frameStart;
    private long frameEnd;

    private Partition(List<@Nullable Object[]> rows, QueryContext context) {
      this.rows = rows;
      this.context = context;
      this.account = new RowBuffer(context);
    }

    private void moveTo(int row, Comparator<@Nullable Object[]> order) {
      current = row;
      if (row > lastPeer) {
        firstPeer = row;
        lastPeer = endOfRun(rows, row, order) - 1;
        peerGroups++;
      }
    }

    public long size() {
      return rows.size();
    }

    public long current() {
      return current;
    }

    public long firstPeer() {
      return firstPeer;
    }

    public long lastPeer() {
      return lastPeer;
    }

    public long denseRank() {
      return peerGroups;
    }

    public @Nullable Object eval(Expr value, long row) throws SQLException {
      return value.eval(rows.get((int) row), context);
    }

    /**
     * Aggregates a frame. If it starts where the previous row's did, only the new rows are added.
     */
    public @Nullable Object aggregate(Aggregator aggregate, long first, long last)
        throws SQLException {
      Aggregator.Group running = state;
      if (running == null || first != frameStart) {
        account.close();
        running = aggregate.new Group();
        state = running;
        frameStart = first;
        frameEnd = first;
      }
      while (frameEnd <= last) {
        running.add(rows.get((int) frameEnd++), context, account);
      }
      return running.result(context, account);
    }
  }
}
