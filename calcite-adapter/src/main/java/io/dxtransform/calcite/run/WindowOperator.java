package io.dxtransform.calcite.run;

import java.sql.SQLException;
import java.util.Comparator;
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
    RowStream sorted =
        Operators.sort(input, partitioning.thenComparing(order)).open(context, ScanHints.ALL);
    return PeerGroups.flatMap(
        sorted, partitioning, rows -> withValues(RowBuffer.of(rows, context), context));
  }

  private RowStream withValues(RowBuffer rows, QueryContext context) {
    Partition partition = new Partition(rows, context);
    return rows.map(
            row -> {
              partition.moveTo(row, order);
              return ArrayUtils.add(row, function.at(partition));
            })
        .closing(partition.memory.share);
  }

  /** The sorted rows of one partition, and the current row's place among them, from 0. */
  public static final class Partition {
    private final RowBuffer rows;
    private final QueryContext context;
    private final AggregateMemory memory;
    private int current = -1;
    private int firstPeer;
    private int lastPeer = -1;
    private int peerGroups;
    private Aggregator.@Nullable Group state;
    private long frameStart;
    private long frameEnd;

    private Partition(RowBuffer rows, QueryContext context) {
      this.rows = rows;
      this.context = context;
      this.memory = new AggregateMemory(context, false);
    }

    /** Moves on by one, to this row. */
    private void moveTo(@Nullable Object[] row, Comparator<@Nullable Object[]> order)
        throws SQLException {
      if (++current > lastPeer) {
        firstPeer = current;
        lastPeer = current;
        while (lastPeer + 1 < rows.size() && order.compare(row, rows.get(lastPeer + 1)) == 0) {
          lastPeer++;
        }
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
        memory.share.close();
        running = aggregate.new Group();
        state = running;
        frameStart = first;
        frameEnd = first;
      }
      while (frameEnd <= last) {
        running.add(rows.get((int) frameEnd++), context, memory);
      }
      return running.result(context, memory);
    }
  }
}
