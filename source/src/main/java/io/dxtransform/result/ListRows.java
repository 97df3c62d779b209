package io.dxtransform.result;

import io.dxtransform.memory.MemoryReservation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows held in memory, which can scroll. */
public final class ListRows implements Rows {
  private final Description description;
  private final List<Value[]> rows;
  private final @Nullable Rows origin;
  private @Nullable MemoryReservation memory;
  private int row;

  /** The origin, if any, stays open for its metadata until these rows are closed. */
  public ListRows(Description description, List<Value[]> rows, @Nullable Rows origin) {
    this.description = description;
    this.rows = rows;
    this.origin = origin;
  }

  /** Room for rows that are about to be held. */
  public static MemoryReservation reservation(long maxMemory) {
    return new MemoryReservation(
        maxMemory, "The rows to hold", "Ask for fewer, read them forward only");
  }

  /** Reads rows to their end, unless they take more memory than the rules or the heap allow. */
  public static ListRows read(Rows source, long maxMemory) throws SQLException {
    return read(source, reservation(maxMemory));
  }

  /** The same, under a reservation that ends when the rows are closed or cannot be read. */
  public static ListRows read(Rows source, MemoryReservation memory) throws SQLException {
    try {
      Description description = source.description();
      List<Value[]> rows = new ArrayList<>();
      long bytes = 0;
      while (source.next()) {
        Value[] cells = new Value[description.getColumnCount()];
        for (int i = 0; i < cells.length; i++) {
          cells[i] = source.copy(i + 1);
          bytes += cells[i].bytes();
          memory.hold(bytes);
        }
        rows.add(cells);
      }
      memory.shrinkTo(bytes);
      ListRows held = new ListRows(description, rows, source);
      held.memory = memory;
      return held;
    } catch (SQLException | RuntimeException e) {
      memory.close();
      source.close();
      throw e;
    }
  }

  public List<Value[]> rows() {
    return rows;
  }

  @Override
  public boolean next() {
    return absolute(row + 1);
  }

  @Override
  public Description description() {
    return description;
  }

  @Override
  public Value own(int column) {
    return rows.get(row - 1)[column - 1];
  }

  @Override
  public boolean absolute(int wanted) {
    row = Math.min(wanted, rows.size() + 1);
    return row >= 1 && row <= rows.size();
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public boolean isLast() {
    return row == rows.size();
  }

  @Override
  public void close() throws SQLException {
    if (memory != null) {
      memory.close();
      rows.clear();
    }
    if (origin != null) {
      origin.close();
    }
  }
}
