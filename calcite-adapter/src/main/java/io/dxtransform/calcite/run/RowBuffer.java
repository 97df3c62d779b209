package io.dxtransform.calcite.run;

import io.dxtransform.calcite.value.SqlValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows held in memory, which can be read once and must then be closed. */
public final class RowBuffer implements RowStream {
  /** A list's slot with its spare room, and the one that sorting needs. */
  private static final int SLOT = 16;

  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private final QueryMemory.Share share;
  private final QueryContext context;
  private int read;

  RowBuffer(QueryContext context) {
    this.context = context;
    this.share = context.share();
  }

  /** All rows of an operator. */
  public static RowBuffer of(Operator input, QueryContext context, ScanHints hints)
      throws SQLException {
    RowBuffer buffer = new RowBuffer(context);
    try (RowStream rows = input.open(context, hints)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        buffer.add(row);
      }
    }
    return buffer;
  }

  void add(@Nullable Object[] row) throws SQLException {
    share.take(SqlValues.size(row) + SLOT);
    rows.add(row);
  }

  /** Keeps only the first rows. */
  void truncate(int count) throws SQLException {
    while (rows.size() > count) {
      share.take(-SqlValues.size(rows.remove(rows.size() - 1)) - SLOT);
    }
  }

  /** Accounts for something that lives as long as the rows. */
  public void take(long bytes) throws SQLException {
    share.take(bytes);
  }

  public List<@Nullable Object[]> rows() {
    return rows;
  }

  @Override
  public @Nullable Object @Nullable [] next() throws SQLException {
    context.checkRunning();
    return read < rows.size() ? rows.get(read++) : null;
  }

  @Override
  public void close() {
    rows.clear();
    share.release();
  }
}
