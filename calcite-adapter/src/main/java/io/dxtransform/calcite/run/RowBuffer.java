package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of rows that moves to disk when memory runs short. It must be closed. */
public final class RowBuffer implements RowStream {
  /** A list's slot with its spare room, and the one that sorting needs. */
  static final int SLOT = 16;

  /** A window reads at its current row, at both ends of its frame and among its peers. */
  private static final int CACHED_BLOCKS = 4;

  private final ArrayList<@Nullable Object[]> rows = new ArrayList<>();
  private final QueryMemory.Share share;
  private final QueryContext context;
  private @Nullable SpilledRows spilled;
  private SpilledRows.@Nullable Reader reader;
  private int read;

  RowBuffer(QueryContext context) {
    this.context = context;
    this.share = context.share();
  }

  /** All rows of an operator. */
  public static RowBuffer of(Operator input, QueryContext context, ScanHints hints)
      throws SQLException {
    return of(input.open(context, hints), context);
  }

  static RowBuffer of(RowStream rows, QueryContext context) throws SQLException {
    RowBuffer buffer = new RowBuffer(context);
    rows.drainTo(buffer::add);
    return buffer;
  }

  void add(@Nullable Object[] row) throws SQLException {
    if (spilled == null && share.tryTake(SqlValues.size(row) + SLOT)) {
      rows.add(row);
      return;
    }
    if (spilled == null) {
      SpilledRows onDisk = new SpilledRows(context);
      for (@Nullable Object[] earlier : rows) {
        onDisk.add(earlier);
      }
      close();
      spilled = onDisk;
      reader = onDisk.reader(CACHED_BLOCKS);
    }
    spilled.add(row);
  }

  /** The rows, if they are in memory. */
  @Nullable List<@Nullable Object[]> inMemory() {
    return spilled == null ? rows : null;
  }

  /** Accounts for something that lives as long as the rows, if it fits. */
  boolean tryTake(long bytes) throws SQLException {
    return share.tryTake(bytes);
  }

  public int size() {
    return spilled == null ? rows.size() : spilled.size();
  }

  public @Nullable Object[] get(int row) throws SQLException {
    return reader == null ? rows.get(row) : reader.get(row);
  }

  @Override
  public @Nullable Object @Nullable [] next() throws SQLException {
    context.checkRunning();
    return read < size() ? get(read++) : null;
  }

  @Override
  public void close() {
    rows.clear();
    rows.trimToSize();
    share.close();
    if (spilled != null) {
      spilled.close();
      spilled = null;
      reader = null;
    }
  }
}
