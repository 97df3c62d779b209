package io.dxtransform.calcite.run;

import io.dxtransform.memory.MemoryReservation;
import java.sql.SQLException;

/** Counts the bytes that one query's operators hold, against {@code maxMemory}. */
public final class QueryMemory {
  /** About what a hash table spends on an entry, with the object that is its key. */
  public static final int ENTRY = 112;

  private final MemoryReservation reservation;
  private long used;

  QueryMemory(long limit) {
    reservation =
        new MemoryReservation(
            limit, "The rows to be joined, sorted or grouped", "Select fewer rows or columns");
  }

  Share share() {
    return new Share();
  }

  private void take(long bytes) throws SQLException {
    used += bytes;
    reservation.hold(used);
  }

  void releaseAll() {
    reservation.close();
  }

  /** What one operator holds. */
  public final class Share {
    private long held;

    /** Accounts for more bytes, or for fewer if the number is negative. */
    public void take(long bytes) throws SQLException {
      held += bytes;
      QueryMemory.this.take(bytes);
    }

    public void release() {
      used -= held;
      held = 0;
    }
  }
}
